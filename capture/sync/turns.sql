-- One stream of turns as plain numbers. A turn with no duration took a game tick; one with no size may be any.
SELECT
    t,
    line::BIGINT AS line,
    if(dt_ms BETWEEN 0 AND 1000, dt_ms, 50) / 1000 AS seconds,
    if(isfinite(degrees), abs(degrees), 180) AS degrees,
    if($signed, yaw % (2 * pi()), 0) AS yaw,
    if($signed, greatest(-2, least(2, pitch)), 0) AS pitch
FROM turns
WHERE actor = $actor AND source IS NOT DISTINCT FROM $source::VARCHAR AND file = $file AND t IS NOT NULL
  AND if($signed, isfinite(yaw + pitch), degrees > 0 AND degrees <= 180)
