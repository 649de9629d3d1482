-- What a journal records that the server records too. A moment is exact unless the journal only saw, some
-- time later, that it had happened.
WITH arrivals AS (
    SELECT actor, dimension, min({'t': t, 'file': file, 'line': line}) AS place
    FROM samples
    WHERE dimension IN ('the_nether', 'the_end') AND t IS NOT NULL
    GROUP BY ALL
),
crossings AS (
    SELECT arrivals.actor, arrivals.dimension, place, max(earlier.t) AS seen_before
    FROM arrivals
    JOIN samples AS earlier ON earlier.actor = arrivals.actor AND earlier.t < place.t
    GROUP BY ALL
),
found AS (
    SELECT name AS kind, actor, t, file, line, true AS exact FROM milestones
    UNION ALL
    SELECT replace(dimension, 'the_', 'enter_'), actor, place.t, place.file, place.line, place.t - seen_before < 5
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
