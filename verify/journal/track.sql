-- Every position of one actor, from every kind of record. Dimensions count from 1, and 0 is unknown.
WITH readings AS (
    SELECT actor, t, file, line, x, y, z, dimension, false AS stale FROM samples
    UNION ALL SELECT actor, t, file, line, x, y, z, dimension, false FROM results
    UNION ALL SELECT actor, t + coalesce(seconds, 0), file, line, x, y, z, dimension, false FROM steps WHERE result_line = line
    UNION ALL SELECT actor, t, file, line, x, y, z, dimension, true FROM observed
    UNION ALL SELECT actor, t, file, line, x, y, z, dimension, true FROM deaths
    UNION ALL SELECT actor, t, file, line, x, y, z, NULL, true FROM milestones WHERE name IN ('enter_nether', 'leave_nether')
    UNION ALL SELECT actor, t, file, line, x, y, z, dimension, true FROM marks WHERE kind = 'start'
)
SELECT t, x, y, z, line::UINTEGER AS line, stale,
       CASE WHEN len($files) = 1 THEN 1 ELSE coalesce(list_position($files, file), 1) END::USMALLINT AS file,
       CASE dimension WHEN 'overworld' THEN 1 WHEN 'the_nether' THEN 2 WHEN 'the_end' THEN 3 ELSE 0 END::TINYINT AS dimension
FROM readings
-- Mineflayer reports the origin until the server has placed the player.
WHERE actor = $actor AND t IS NOT NULL AND x + y + z IS NOT NULL AND NOT (x = 0 AND y = 0 AND z = 0)
