-- Each actor's positions in order, thinned to one in each $cell_s seconds (or $cell_steps steps, with no clock).
WITH placed AS (
    SELECT actor, session, t, floor(t / $cell_s) AS cell, x, z, dimension FROM samples
    UNION ALL
    SELECT actor, session, coalesce(t + coalesce(seconds, 0), n), floor(coalesce((t + coalesce(seconds, 0)) / $cell_s, n / $cell_steps)),
           x, z, dimension
    FROM steps
    UNION ALL
    SELECT actor, session, t, floor(t / $cell_s), x, z, dimension FROM deaths
),
-- The world ends thirty million blocks out.
valid AS (FROM placed WHERE abs(x) <= 3e7 AND abs(z) <= 3e7 AND t IS NOT NULL),
-- A position with no dimension is placed only where the actor never names one.
naming AS (SELECT DISTINCT actor FROM valid WHERE dimension IS NOT NULL),
thinned AS (
    SELECT actor, dimension, min({t: t, x: x, z: z, session: session}) AS point
    FROM valid
    WHERE dimension IS NOT NULL OR NOT EXISTS (FROM naming WHERE naming.actor = valid.actor)
    GROUP BY actor, dimension, cell
)
SELECT actor, dimension, point.t, point.x, point.z, point.session FROM thinned ORDER BY actor, point, dimension
