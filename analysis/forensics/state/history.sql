-- Readings, thinned: all of those at a moment of interest, two in each 5 s of the minutes after it, and
-- two in each five minutes elsewhere. The last before a moment and the first after it always stay,
-- as does the one at the end of each program.
WITH readings AS NOT MATERIALIZED ({readings}),
moments AS (
    SELECT t FROM deaths
    UNION SELECT t FROM chat WHERE channel IS DISTINCT FROM 'server'
    UNION SELECT t FROM marks WHERE kind IN ('items_dropped', 'server', 'start', 'stop', 'spawn')
),
bins AS (
    SELECT floor(t / 5)::BIGINT + ahead AS bin, bool_or(ahead = 0) AS exact
    FROM moments, range(0, 66) AS following(ahead)
    GROUP BY ALL
),
edges AS (
    SELECT unnest([min((t, file, line)), max((t, file, line))]) AS edge
    FROM readings
    LEFT JOIN bins ON bin = floor(t / 5)::BIGINT
    LEFT JOIN (SELECT file, line, true AS ends_program FROM programs) USING (file, line)
    WHERE inventory IS NOT NULL OR dimension IS NOT NULL
    GROUP BY actor, inventory IS NULL, bin, floor(t / 300), CASE WHEN exact OR ends_program THEN t END
)
SELECT DISTINCT ON (actor, file, line) *
FROM readings SEMI JOIN edges ON line = edge[3] AND file = edge[2]
ORDER BY actor, t, file, line, inventory IS NULL
