WITH moves AS (
    SELECT actor, family, ok, seconds,
           CASE WHEN x IS NOT NULL THEN hash(x, y, z) END AS place,
           -- Where the step began: as the agent saw it, or else where the step before ended.
           lag(place) OVER (PARTITION BY actor ORDER BY n) AS previous
    FROM steps
)
SELECT
    actor, family,
    count(*) AS count,
    CASE WHEN count(ok) > 0 THEN count(*) FILTER (NOT ok) END AS failed,
    sum(seconds) AS seconds,
    CASE WHEN count(place) > 0 THEN count(*) FILTER (place = previous) END AS unchanged
FROM moves
GROUP BY actor, family
ORDER BY round(sum(seconds), 3) DESC NULLS LAST, count DESC, actor, family
LIMIT $limit
