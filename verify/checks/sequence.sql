-- Breaks in the sequence numbers. A rotated file may carry on from where another ends.
WITH numbered AS (
    SELECT file, line, t, seq, coalesce(lag(seq IGNORE NULLS) OVER in_file, 0) AS before,
           coalesce(lag(t) OVER in_file, '-inf'::DOUBLE) AS since
    FROM events WHERE list_contains($files, file) WINDOW in_file AS (PARTITION BY file ORDER BY line)
), ends AS (
    SELECT max(seq) AS seq FROM events GROUP BY file HAVING count(seq) > 0
)
SELECT file, line, t, since,
       CASE WHEN seq IS NULL THEN 'A record has no sequence number'
            WHEN before = 0 THEN format('The journal begins at record {}', seq)
            ELSE format('Record {} follows record {}', seq, before) END AS message
FROM numbered
WHERE seq IS NULL OR seq::HUGEINT - before <> 1 AND NOT (before = 0 AND seq::HUGEINT - 1 IN (FROM ends))
ORDER BY file, line LIMIT 1000
