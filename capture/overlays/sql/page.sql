-- A query's rows from $since to $until, with the last one before and the next $ahead after.
WITH feed AS NOT MATERIALIZED (
    {feed}
),
behind AS (FROM feed WHERE t <= $since ORDER BY t DESC {then_back} LIMIT 1),
within AS (FROM feed WHERE t > $since AND t <= $until),
ahead AS (FROM feed WHERE t > $until ORDER BY t LIMIT $ahead)
FROM (FROM behind UNION ALL FROM within UNION ALL FROM ahead)
ORDER BY t {then}
