-- Options logged as descriptions alone hide their keys, so the run itself has to show which key goes with
-- which words. Agents reuse both loosely: a key is wrong only if it is foreign to the chosen description
-- and something else in the journal says whose it is.
WITH worded AS (
    SELECT file, line, t, stage, action, family, description, offered, choice,
           regexp_replace(description, '-?[0-9.]+', '', 'g') AS wording,
           nullif(regexp_extract(action, '-?\d+, ?-?\d+, ?-?\d+'), '') AS place,
           regexp_extract_all(lower(family), '[a-z]{3,}') AS words
    FROM steps WHERE choice <> action AND description IS NOT NULL
), fitted AS (
    SELECT *, coalesce(contains(description, place), false) AS same_place,
           same_place OR list_bool_or([false] || [contains(lower(description), word[:3]) FOR word IN words]) AS fits
    FROM worded
), wordings AS (
    SELECT stage, wording, count(*) AS uses, count(*) FILTER (same_place) AS placed, count(*) FILTER (fits) AS fitting
    FROM fitted GROUP BY ALL
), descriptions AS (
    SELECT stage, description, count(*) AS said, count(*) FILTER (fits) AS said_fitting FROM fitted GROUP BY ALL
), keys AS (
    SELECT action, count(*) AS taken, count(*) FILTER (fits) AS taken_fitting,
           min(description) FILTER (fits) AS usual
    FROM fitted GROUP BY ALL
), odd AS (
    SELECT *, [option.description FOR option IN offered IF option.key <> choice] AS others
    FROM fitted WHERE NOT fits OR place IS NOT NULL AND NOT same_place
)
SELECT file, line, t, true AS certain, format('Chose "{}" but took "{}"', odd.description[:80], action[:80]) AS message
FROM odd JOIN keys USING (action)
JOIN wordings ON wordings.wording = odd.wording AND wordings.stage IS NOT DISTINCT FROM odd.stage
JOIN descriptions ON descriptions.description = odd.description AND descriptions.stage IS NOT DISTINCT FROM odd.stage
WHERE -- Every other key for these words names the place that they name.
      uses > 3 AND placed = uses - 1
      -- The key's place is that of an option that was not chosen.
   OR regexp_matches(odd.description, '\d, ?-?\d') AND list_bool_or([contains(other, place) FOR other IN others])
   OR NOT fits AND (
      -- The very same description has a key of its own everywhere else.
      said > 1 AND said_fitting = said - 1
      -- The key spells out an option that was not chosen, or goes with it elsewhere.
      OR list_contains(others, usual) AND taken_fitting = taken - 1
      OR list_bool_or([prefix(lower(other), replace(lower(action), '_', ' ') || ' ') FOR other IN others])
      -- The key and the words each have another partner everywhere else.
      OR taken > 2 AND taken_fitting = taken - 1 AND uses > 2 AND fitting = uses - 1)
