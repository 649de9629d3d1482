-- Progress that is logged apart from steps. Without a clock, lines give the order.
WITH readings AS (
    SELECT actor, hit_by, coalesce(t, line) AS moment,
           lag(health) OVER earlier - health AS damage,
           -- Phases 5 to 7 are the dragon sitting on the fountain.
           phase BETWEEN 5 AND 7 AND lag(phase) OVER earlier NOT BETWEEN 5 AND 7 AS perched
    FROM dragon
    WINDOW earlier AS (ORDER BY t, file, line)
),
feats AS (
    SELECT 'milestone' AS kind, actor, min(coalesce(t, line)) AS moment, 0 AS value FROM milestones
    GROUP BY actor, name
    UNION ALL
    SELECT 'milestone', actor, min(coalesce(t, line)), 0 FROM marks
    WHERE kind IN ('crystal', 'portal_found') OR kind = 'tier' AND text = 'completed'
    GROUP BY actor, kind, value, x, z, CASE WHEN kind = 'crystal' AND x IS NULL THEN line END
    UNION ALL
    SELECT 'damage', CASE WHEN damage > 0 AND list_contains($actors, hit_by) THEN hit_by
                          WHEN damage > 0 THEN actor END, moment, damage
    FROM readings WHERE damage <> 0
    UNION ALL
    SELECT 'milestone', actor, coalesce(t, line), 0 FROM marks
    WHERE kind = 'blast' AND value > 0 AND NOT EXISTS (FROM readings WHERE damage > 0)
    UNION ALL
    SELECT 'perch', NULL, moment, 0 FROM readings WHERE perched
)
SELECT kind, actor, list(moment ORDER BY moment) AS moments, list(value ORDER BY moment) AS amounts
FROM feats
GROUP BY ALL
ORDER BY ALL
