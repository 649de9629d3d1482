-- The last whole record of a file, and the types of record that act or start a process.
SELECT max(line) AS last_line,
       list(DISTINCT type) FILTER (line IN (
           SELECT line FROM steps WHERE file = $file
           UNION SELECT line FROM marks WHERE file = $file AND kind = 'start')) AS acts
FROM events WHERE file = $file
