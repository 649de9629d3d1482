-- Each actor's main activity in each window: the one whose words its programs or actions use most,
-- weighted by how long they ran.
WITH deeds AS (
    SELECT actor, t, seconds, file, line, code AS text FROM programs
    UNION ALL
    SELECT actor, t, seconds, file, line, coalesce(family, action) FROM steps
    WHERE actor NOT IN (SELECT actor FROM programs WHERE actor IS NOT NULL)
),
spelled AS (
    SELECT * EXCLUDE (text), lower(regexp_replace(replace(text, '_', ' '), '([a-z])([A-Z])', '\1 \2', 'g')) AS words
    FROM deeds WHERE t IS NOT NULL
),
scored AS (
    SELECT * EXCLUDE (words), [len(regexp_extract_all(words, pattern)) * $weights[i] FOR pattern, i IN $patterns] AS scores
    FROM spelled
),
spent AS (
    SELECT
        actor, floor(t / $window) AS slot,
        CASE WHEN list_max(scores) > 0 THEN $roles[list_position(scores, list_max(scores))] END AS role,
        sum(greatest(seconds, 0.1)::DECIMAL(18, 3))::DOUBLE AS busy_s,
        min({'t': t, 'file': file, 'line': line}) AS first,
        max(t + coalesce(seconds, 0)) AS end_t
    FROM scored
    GROUP BY ALL
)
SELECT
    actor, slot, first(role ORDER BY role IS NULL, busy_s DESC, role) AS role,
    first(busy_s ORDER BY role IS NULL, busy_s DESC, role) AS role_s, sum(busy_s) AS busy_s,
    min(first).t AS t, min(first).file AS file, min(first).line AS line, max(end_t) AS end_t
FROM spent
GROUP BY actor, slot
ORDER BY actor, slot
