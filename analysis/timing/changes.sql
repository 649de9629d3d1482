-- When each actor's stage and dimension changed.
WITH readings AS NOT MATERIALIZED (
    SELECT true AS is_stage, true AS sampled, actor, stage AS name, t, file, line
    FROM samples WHERE stage IS NOT NULL
    UNION ALL
    SELECT true, false, actor, coalesce(stage, 'tier ' || tier), t, file, line
    FROM steps WHERE stage IS NOT NULL OR tier IS NOT NULL
    UNION ALL
    SELECT false, true, actor, dimension, t, file, line
    FROM samples WHERE dimension IS NOT NULL
    UNION ALL
    SELECT false, false, actor, dimension, t + coalesce(seconds, 0), file, coalesce(result_line, line)
    FROM steps WHERE dimension IS NOT NULL
    UNION ALL
    SELECT false, false, actor, dimension, t, file, line
    FROM marks WHERE kind IN ('start', 'spawn', 'respawn') AND dimension IS NOT NULL
    UNION ALL
    SELECT false, false, actor, dimension, t, file, line
    FROM deaths WHERE dimension IS NOT NULL
),
minutes AS (
    SELECT is_stage, sampled, actor, floor(t / 60)::BIGINT AS minute, count(*) AS weight,
           CASE WHEN min(hash(name)) = max(hash(name)) THEN min(hash(name)) END AS only_value
    FROM readings
    WHERE t IS NOT NULL
    GROUP BY ALL
),
-- Samples and steps see a change moments apart and would flicker, so the denser speaks alone.
heard AS (
    SELECT * FROM minutes
    WINDOW witnesses AS (PARTITION BY is_stage, actor)
    QUALIFY sampled = (sum(weight * sampled::INT) OVER witnesses * 2 >= sum(weight) OVER witnesses)
),
-- Only the readings of these minutes need to be put in order.
changing AS (
    SELECT * FROM heard
    QUALIFY (only_value = lag(only_value) OVER (PARTITION BY is_stage, actor ORDER BY minute)) IS NOT TRUE
),
telling AS (
    SELECT readings.* FROM readings
    SEMI JOIN changing ON floor(t / 60)::BIGINT = minute AND readings.actor = changing.actor
        AND readings.is_stage = changing.is_stage AND readings.sampled = changing.sampled
)
SELECT CASE WHEN is_stage THEN 'stage' ELSE 'dimension' END AS what, actor, name,
       lag(name) OVER (PARTITION BY is_stage, actor ORDER BY t, file, line) AS previous, t, file, line
FROM telling
QUALIFY name IS DISTINCT FROM previous
ORDER BY t, actor, file, line, what
