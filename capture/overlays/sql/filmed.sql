-- The actor whom the footage most likely follows.
WITH players AS (
    SELECT actor, count(*) AS records
    FROM (SELECT actor FROM steps UNION ALL SELECT actor FROM samples)
    WHERE actor IS NOT NULL
    GROUP BY actor
)
SELECT actor FROM players
ORDER BY actor IN (SELECT actor FROM recordings WHERE actor IS NOT NULL) DESC,
         actor IN (SELECT DISTINCT actor FROM turns WHERE actor IS NOT NULL) DESC,
         records DESC, actor
LIMIT 1
