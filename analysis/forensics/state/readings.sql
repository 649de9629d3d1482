-- Every sight of a living actor. A reading taken at death still shows what is about to be dropped.
SELECT actor, t + coalesce(seconds, 0) AS t, file, coalesce(result_line, line) AS line, x, y, z, dimension, inventory
FROM steps WHERE t IS NOT NULL AND health IS DISTINCT FROM 0
UNION ALL
SELECT actor, t, file, line, x, y, z, dimension, inventory
FROM samples WHERE t IS NOT NULL AND health IS DISTINCT FROM 0
UNION ALL
SELECT actor, t, file, line, x, y, z, dimension, CASE WHEN kind = 'start' THEN items END
FROM marks
WHERE t IS NOT NULL AND kind IN ('start', 'spawn', 'respawn', 'eye_throw', 'items_dropped', 'items_picked_up')
