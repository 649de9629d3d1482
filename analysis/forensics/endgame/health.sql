-- The readings at which the dragon's health changed, up to its death, with the first.
WITH printed AS (
    SELECT actor, t + coalesce(seconds, 0) AS t, file, line, NULL AS hit_by,
           try_cast(regexp_extract_all(output, $printed, 1)[-1] AS DOUBLE) AS health
    FROM programs
    WHERE NOT EXISTS (FROM dragon WHERE health IS NOT NULL)
),
readings AS (
    SELECT actor, t, file, line, hit_by, health FROM dragon
    UNION ALL
    SELECT actor, t, file, line, hit_by, health FROM printed
),
own_changes AS (
    SELECT * FROM readings
    WHERE t IS NOT NULL AND health BETWEEN 0 AND 200
    QUALIFY health IS DISTINCT FROM lag(health) OVER (PARTITION BY actor ORDER BY t, file, line)
),
-- Teammates see one change moments apart, and perhaps only one of them knows whose hit it was.
distinct_changes AS (
    SELECT * REPLACE (coalesce(hit_by, first(hit_by IGNORE NULLS) OVER soon) AS hit_by)
    FROM own_changes
    WINDOW alike AS (PARTITION BY health ORDER BY t, file, line),
           soon AS (PARTITION BY health ORDER BY t RANGE BETWEEN CURRENT ROW AND 0.5 FOLLOWING)
    QUALIFY (lag(actor) OVER alike <> actor AND t - lag(t) OVER alike < 0.5) IS NOT TRUE
)
SELECT *, health - lag(health) OVER (ORDER BY t, file, line) AS change
FROM distinct_changes
WHERE t <= coalesce((SELECT min(t) FROM own_changes WHERE health = 0), 'inf')
QUALIFY change IS DISTINCT FROM 0
ORDER BY t, file, line
