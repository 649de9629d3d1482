-- The distance between sights of an actor, leaving out the jumps of deaths and portals.
WITH sights AS (
    SELECT actor, t, line, x, y, z, dimension, false AS died
    FROM ({readings}) WHERE dimension IS NOT NULL AND x IS NOT NULL
    UNION ALL
    SELECT actor, t, line, x, y, z, dimension, true FROM deaths WHERE t IS NOT NULL
),
legs AS (
    SELECT
        actor, dimension,
        sqrt((lead(x) OVER own - x) ^ 2 + (lead(y) OVER own - y) ^ 2 + (lead(z) OVER own - z) ^ 2) AS blocks
    FROM sights
    WINDOW own AS (PARTITION BY actor ORDER BY t, line)
    QUALIFY NOT died AND lead(dimension) OVER own = dimension
)
SELECT actor, dimension, round(sum(try_cast(blocks AS DECIMAL(18, 3))), 1)::DOUBLE AS blocks
FROM legs
GROUP BY ALL
