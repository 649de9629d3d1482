-- Each regular stream of readings, with the gaps in it during play that are longer than $shortest.
WITH play AS (
    SELECT actor, min(t) AS began, max(t + coalesce(seconds, 0)) AS ended FROM steps GROUP BY actor
), gaps AS (
    SELECT actor, stream, began, ended, first_t, last_t,
           coalesce(lag(last_t) OVER (PARTITION BY actor, stream ORDER BY second), began) AS start
    FROM ticks JOIN play USING (actor) WHERE last_t >= began AND first_t <= ended
)
SELECT actor, stream, count(*) AS seconds, min(began) AS began, min(ended) AS ended,
       coalesce(list((start, first_t)) FILTER (first_t - start > $shortest), [])
           || list_filter([(max(last_t), min(ended))], lambda gap: gap[2] - gap[1] > $shortest) AS holes
FROM gaps GROUP BY actor, stream
-- A stream that is written only when something changes has many gaps.
HAVING seconds >= 20 AND count(*) FILTER (first_t - start > 2) <= greatest(5, seconds / 100)
