-- Moments of one kind, and the first few that lie in none of the recorded intervals.
WITH victory AS (
    SELECT coalesce(min(t), 'infinity'::DOUBLE) AS t FROM milestones WHERE name = 'credits'
),
outcomes AS (
    SELECT 'result' AS what, t, file, line FROM results
    UNION ALL
    SELECT 'result', t + seconds, file, line FROM steps WHERE result_line = line
    UNION ALL
    SELECT if(name = 'credits', 'exit from the End', 'kill'), t, file, line
    FROM milestones WHERE name IN ('kill_dragon', 'credits')
),
moments AS (
    SELECT 'decision' AS what, t, file, line FROM steps WHERE $kind = 'decision'
    UNION ALL
    SELECT * FROM outcomes WHERE $kind = 'result' AND t <= (SELECT t FROM victory)
    UNION ALL
    SELECT 'death', t, file, line FROM deaths WHERE $kind = 'death'
    UNION ALL
    SELECT if(name = 'enter_nether', 'Nether entry', 'Nether exit'), t, file, line
    FROM milestones WHERE $kind = 'Nether crossing' AND name IN ('enter_nether', 'leave_nether')
),
recorded AS (
    SELECT unnest($starts::DOUBLE[]) AS start_t, unnest($ends::DOUBLE[]) AS end_t
),
missed AS (
    SELECT * FROM moments
    WHERE t IS NOT NULL AND NOT EXISTS (FROM recorded WHERE t BETWEEN start_t AND end_t)
),
earliest AS (
    SELECT * FROM missed ORDER BY t, file, line LIMIT $cited
)
SELECT
    (SELECT count(t) FROM moments) AS examined,
    (SELECT count(*) FROM missed) AS missed,
    (SELECT list(earliest ORDER BY t, file, line) FROM earliest) AS first
