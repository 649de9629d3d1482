-- The turns taken under each intention.
WITH holds AS (
    SELECT unnest(range(len($lines))) AS hold, unnest($actors) AS actor, unnest($files) AS file,
           unnest($lines) AS line, unnest($last_lines) AS last_line
),
judged AS (
    SELECT
        actor, file, line, t, n,
        cardinality(gained) > 0 AS gainful,
        coalesce(
            NOT ok AND coalesce(cardinality(gained), 0) + coalesce(cardinality(lost), 0) = 0
            AND sqrt((x - lag(x) OVER own) ^ 2 + (y - lag(y) OVER own) ^ 2 + (z - lag(z) OVER own) ^ 2) < 0.5,
            false
        ) AS fruitless
    FROM steps
    WINDOW own AS (PARTITION BY actor ORDER BY n)
),
turns AS (
    SELECT hold, judged.*, lag(fruitless) OVER held AND lag(fruitless, 2) OVER held AS overdue
    FROM judged
    ASOF JOIN holds ON judged.actor = holds.actor AND judged.file = holds.file AND judged.line > holds.line
    WHERE last_line IS NULL OR judged.line < last_line
    WINDOW held AS (PARTITION BY hold ORDER BY n)
)
SELECT
    hold, max(t) AS last_t, max(line) AS last_line, coalesce(bool_or(gainful), false) AS worked,
    min(t) FILTER (overdue) AS overdue_t, min(line) FILTER (overdue) AS overdue_line
FROM turns
GROUP BY hold
