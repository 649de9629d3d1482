-- Each reading of the dragon at which its health or phase is new, or about to change.
WITH readings AS (
    SELECT t, file, line, health, phase FROM dragon WHERE health IS NOT NULL
    UNION ALL
    SELECT t, file, line, dragon_health, dragon_phase FROM observed WHERE dragon_health IS NOT NULL
    UNION ALL
    -- A blast reported in words ends with the health that it left.
    SELECT t, file, line, as_number(regexp_extract(text, '-> ?([0-9.]+)', 1)) AS health, NULL
    FROM marks WHERE kind = 'blast' AND health IS NOT NULL
)
SELECT t, file, line, health, phase, count(*) OVER () AS readings
FROM readings WINDOW turn AS (ORDER BY t, file, line)
QUALIFY health IS DISTINCT FROM lag(health) OVER turn OR health IS DISTINCT FROM lead(health) OVER turn
     OR health <= 0 AND phase IS DISTINCT FROM lag(phase) OVER turn
ORDER BY t, file, line
