-- Choices that were not offered or not carried out. What is not `certain` is missing rather than wrong.
WITH chosen AS (
    SELECT steps.file, steps.line, steps.t, steps.action, choice, len(offered) AS options,
           list_transform(offered, lambda option: option.key) AS keys,
           CASE WHEN choice <> steps.action THEN
               list_filter(offered, lambda option: option.key = choice)[1].description END AS wording,
           results.action AS reported, results.description AS reported_wording
    FROM steps LEFT JOIN results ON results.file = steps.file AND results.line = steps.result_line
    WHERE offered IS NOT NULL OR choice IS NOT NULL
)
SELECT file, line, t, choice IS NOT NULL AND options IS NOT NULL OR reported <> action AS certain,
       CASE WHEN reported <> action THEN format('Chose "{}" but carried out "{}"', action[:80], reported[:80])
            WHEN options IS NULL THEN
                CASE WHEN choice <> action THEN 'A decision does not log its options' END
            WHEN choice IS NULL THEN
                CASE WHEN options > 1 AND NOT list_contains(keys, action) THEN 'A decision does not log its answer' END
            WHEN NOT list_contains(keys, choice) THEN format('The choice "{}" was not among the options', choice[:80])
            WHEN action IS NULL THEN 'A decision names no action'
            WHEN choice <> action AND list_contains(keys, action)
                THEN format('Chose "{}" but took "{}"', choice[:80], action[:80])
            WHEN wording <> reported_wording
                THEN format('Chose "{}" but carried out "{}"', wording[:80], reported_wording[:80])
       END AS message
FROM chosen WHERE message IS NOT NULL
