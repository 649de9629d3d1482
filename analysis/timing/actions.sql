WITH moves AS (
    SELECT actor, n, family, ok, seconds,
           CASE WHEN x IS NOT NULL THEN hash(x, y, z) END AS place,
           try_cast(json_extract_string(seen, ['$.position.x', '$.position.y', '$.position.z']) AS DOUBLE[]) AS saw
    FROM steps
),
-- Where each step began: as the agent saw it, or else where the step before ended.
journeys AS (
    SELECT actor, family, ok, seconds, place,
           CASE WHEN saw[1] IS NOT NULL THEN hash(saw[1], saw[2], saw[3])
                ELSE lag(place) OVER (PARTITION BY actor ORDER BY n) END AS previous
    FROM moves
)
SELECT
    actor, family,
    count(*) AS count,
    CASE WHEN count(ok) > 0 THEN count(*) FILTER (NOT ok) END AS failed,
    sum(seconds) AS seconds,
    CASE WHEN count(place) > 0 THEN count(*) FILTER (place = previous) END AS unchanged
FROM journeys
GROUP BY actor, family
ORDER BY round(sum(seconds), 3) DESC NULLS LAST, count DESC, actor, family
LIMIT $limit
