-- Each stream of turns, the most telling first: directions say more than sizes, and sizes shown than sizes commanded.
WITH streams AS (
    SELECT actor, source, file, count(*) AS events,
           count(*) FILTER (isfinite(yaw + pitch)) * 2 > count(*) AS signed
    FROM turns
    WHERE t IS NOT NULL AND actor IS NOT NULL
    GROUP BY actor, source, file
)
SELECT actor, source, file, signed
FROM streams
ORDER BY signed DESC, source = 'display' DESC, events DESC, actor, source, file
