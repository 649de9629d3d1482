-- The first time that each actor stood again where it had died. Cells of the map keep the join linear.
WITH spots AS (
    SELECT unnest(from_json($spots, '[{"id": "INT", "actor": "VARCHAR", "t": "DOUBLE", "x": "DOUBLE",
                                       "y": "DOUBLE", "z": "DOUBLE", "dimension": "VARCHAR"}]'), recursive := true)
),
cells AS (
    SELECT *, floor(x / $near) + dx AS cell_x, floor(z / $near) + dz AS cell_z, floor(t / $longest) + dt AS cell_t
    FROM spots, range(-1, 2) AS east(dx), range(-1, 2) AS south(dz), range(2) AS later(dt)
),
sights AS (
    SELECT actor, t, file, line, x, y, z, dimension FROM ({readings})
    UNION ALL
    SELECT actor, t, NULL, NULL, x, y, z, dimension FROM spots
)
SELECT id, min(sights.t) AS t
FROM sights
JOIN cells ON sights.actor = cells.actor AND floor(sights.x / $near) = cell_x AND floor(sights.z / $near) = cell_z
          AND floor(sights.t / $longest) = cell_t
WHERE sights.t - cells.t BETWEEN 1 AND $longest
  AND (sights.x - cells.x) ^ 2 + (sights.y - cells.y) ^ 2 + (sights.z - cells.z) ^ 2 <= $near ^ 2
  AND coalesce(sights.dimension = cells.dimension, true)
GROUP BY id
