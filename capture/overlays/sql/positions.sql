-- Where the actor was: as sampled, and at the end of each step. The world ends thirty million blocks out.
WITH placed AS (
    SELECT t, line, session, x, y, z FROM samples WHERE actor = $actor
    UNION ALL
    SELECT t + coalesce(seconds, 0), coalesce(result_line, line), session, x, y, z FROM steps WHERE actor = $actor
)
FROM placed WHERE abs(x) <= 3e7 AND abs(z) <= 3e7 AND (y IS NULL OR abs(y) <= 3e7)
