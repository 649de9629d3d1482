-- One row for each regular stream of readings, and one for each hole in such a stream.
WITH ticks AS (
    SELECT actor, CASE WHEN inventory IS NULL THEN 'position readings' ELSE 'state readings' END AS stream,
           floor(t) AS second, min(t) AS first_t, max(t) AS last_t, any_value(dimension) AS dimension
    FROM samples GROUP BY ALL
    UNION ALL
    SELECT actor, 'display turns', floor(t), min(t), max(t), NULL FROM turns WHERE source = 'display' GROUP BY ALL
), play AS (
    SELECT actor, min(t) AS began, max(t + coalesce(seconds, 0)) AS ended FROM steps GROUP BY actor
), edges AS (
    SELECT actor, stream, began - 0.001 AS first_t, began - 0.001 AS last_t FROM play JOIN (SELECT DISTINCT actor, stream FROM ticks) USING (actor)
    UNION ALL
    SELECT actor, stream, ended + 0.001, ended + 0.001 FROM play JOIN (SELECT DISTINCT actor, stream FROM ticks) USING (actor)
    UNION ALL
    SELECT actor, stream, first_t, last_t FROM ticks JOIN play USING (actor) WHERE last_t >= began AND first_t <= ended
), gaps AS (
    SELECT actor, stream, lag(last_t) OVER (PARTITION BY actor, stream ORDER BY first_t) AS start, first_t AS stop FROM edges
), regular AS (
    -- A stream that is only written when something changes has many holes.
    SELECT actor, stream, count(*) AS seconds FROM gaps GROUP BY ALL
    HAVING seconds >= 20 AND count(*) FILTER (stop - start > 2) <= greatest(5, seconds / 100)
), breaks AS (
    SELECT t FROM recordings UNION ALL SELECT t FROM deaths
    UNION ALL SELECT t FROM marks WHERE kind IN ('start', 'stop', 'capture_failure', 'server')
), holes AS (
    FROM gaps SEMI JOIN regular USING (actor, stream)
    WHERE stop - start > least($dropout, $silence) AND NOT EXISTS (
        FROM breaks WHERE t BETWEEN start - 2 AND stop + 2 AND t BETWEEN
            (SELECT min(began) FROM play) AND (SELECT max(ended) FROM play) - 2)
), signs AS (
    SELECT actor, first_t AS t, dimension FROM ticks
    UNION ALL SELECT actor, t, NULL FROM steps UNION ALL SELECT actor, t, NULL FROM results
), weighed AS (
    SELECT holes.*, bool_or(signs.t BETWEEN start + 1.2 AND stop - 1.2) AS alive, count(DISTINCT dimension) > 1 AS loading
    FROM holes LEFT JOIN signs ON signs.actor = holes.actor AND signs.t BETWEEN start - 2 AND stop + 2
    GROUP BY ALL
)
SELECT stream, seconds, NULL AS start, NULL AS stop FROM regular
UNION ALL
SELECT stream, 0, start, stop FROM weighed
WHERE stop - start > CASE WHEN loading THEN 2 * $silence WHEN alive THEN $dropout ELSE $silence END
