-- What a journal records that the server records too. A moment is exact unless the journal only saw, some
-- time later, that it had happened.
WITH arrivals AS (
    SELECT actor, dimension, min(t) AS t FROM samples GROUP BY actor, dimension
    QUALIFY dimension IN ('the_nether', 'the_end') AND min(t) > min(min(t)) OVER (PARTITION BY actor)
),
crossings AS (
    SELECT arrivals.*, bool_or(near.t < arrivals.t) AS exact,
           min({'file': file, 'line': line}) FILTER (near.t = arrivals.t AND near.dimension = arrivals.dimension) AS place
    FROM arrivals
    JOIN samples AS near ON near.actor = arrivals.actor AND near.t <= arrivals.t AND near.t > arrivals.t - 5
    GROUP BY ALL
),
found AS (
    SELECT name AS kind, actor, t, file, line, true AS exact FROM milestones
    UNION ALL
    SELECT replace(dimension, 'the_', 'enter_'), actor, t, place.file, place.line, exact
    FROM crossings
    UNION ALL
    (SELECT 'kill_dragon', actor, t, file, line, true FROM dragon WHERE health <= 0 ORDER BY t, file, line LIMIT 1)
    UNION ALL
    SELECT 'death', actor, t, file, line, true FROM deaths
    UNION ALL
    SELECT if(kind = 'stop', 'leave', 'join'), actor, t, file, line, true
    FROM marks WHERE kind IN ('start', 'spawn', 'stop')
)
SELECT * FROM found WHERE t IS NOT NULL ORDER BY t, file, line, kind
