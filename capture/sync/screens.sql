-- When the game may show a screen in place of the world.
WITH edges AS (
    SELECT t, text, lead(t) OVER (ORDER BY t, file, line) AS next_t
    FROM marks
    WHERE kind = 'screen' AND actor = $actor AND t IS NOT NULL
)
SELECT t - 0.2 AS start_t, coalesce(next_t, t + 10) + 0.5 AS end_t FROM edges WHERE text = 'open'
UNION ALL
SELECT t - 0.5, t + 10 FROM deaths WHERE actor = $actor AND t IS NOT NULL
UNION ALL
SELECT t - 0.5, t + 600 FROM milestones WHERE actor = $actor AND name = 'credits' AND t IS NOT NULL
