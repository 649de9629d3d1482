-- Each actor's last inventory in each of $cells equal parts of the run, which is measured in steps if it has no clock.
WITH readings AS (
    SELECT actor, coalesce(t + coalesce(seconds, 0), n) AS t, line, inventory FROM steps WHERE inventory IS NOT NULL
    UNION ALL
    SELECT actor, t, line, inventory FROM samples WHERE inventory IS NOT NULL AND t IS NOT NULL
)
SELECT actor, least(greatest(floor((t - $start) / $cell), 0), $cells - 1)::INT AS cell,
       arg_max(inventory, (t, line)) AS inventory
FROM readings
GROUP BY ALL
ORDER BY actor, cell
