-- When each actor's stage and dimension changed.
WITH sampled AS (
    -- Samples come many times a second: keep the first and last of each value in each ten seconds.
    SELECT actor, stage, dimension, count(*) AS readings,
           unnest([min({'t': t, 'line': line, 'file': file}), max({'t': t, 'line': line, 'file': file})],
                  recursive := true)
    FROM samples
    WHERE t IS NOT NULL
    GROUP BY actor, stage, dimension, floor(t / 10)
),
stepped AS (
    SELECT actor, coalesce(stage, 'tier ' || tier) AS stage, dimension, t, seconds, line, result_line, file
    FROM steps
    WHERE t IS NOT NULL AND (stage IS NOT NULL OR tier IS NOT NULL OR dimension IS NOT NULL)
),
readings AS (
    SELECT 'stage' AS what, true AS is_sample, actor, stage AS name, t, file, line, readings / 2 AS weight
    FROM sampled WHERE stage IS NOT NULL
    UNION ALL
    SELECT 'stage', false, actor, stage, t, file, line, 1 FROM stepped WHERE stage IS NOT NULL
    UNION ALL
    SELECT 'dimension', true, actor, dimension, t, file, line, readings / 2
    FROM sampled WHERE dimension IS NOT NULL
    UNION ALL
    SELECT 'dimension', false, actor, dimension, t + coalesce(seconds, 0), file, coalesce(result_line, line), 1
    FROM stepped WHERE dimension IS NOT NULL
    UNION ALL
    SELECT 'dimension', false, actor, dimension, t, file, line, 1
    FROM marks WHERE kind IN ('start', 'spawn', 'respawn') AND dimension IS NOT NULL AND t IS NOT NULL
    UNION ALL
    SELECT 'dimension', false, actor, dimension, t, file, line, 1
    FROM deaths WHERE dimension IS NOT NULL AND t IS NOT NULL
),
-- Two witnesses see a change moments apart and would flicker, so the denser one speaks alone.
witnesses AS (
    SELECT what, actor, coalesce(sum(weight) FILTER (is_sample), 0) * 2 >= sum(weight) AS is_sample
    FROM readings
    GROUP BY ALL
)
SELECT what, actor, name, lag(name) OVER earlier AS previous, t, file, line
FROM readings JOIN witnesses USING (what, actor, is_sample)
WINDOW earlier AS (PARTITION BY what, actor ORDER BY t, file, line)
QUALIFY name IS DISTINCT FROM previous
ORDER BY t, actor, file, line
