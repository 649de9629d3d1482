-- Those who played, or have a folder. Where steps are logged, joining is not enough: an observer joins too.
SELECT DISTINCT actor FROM (
    SELECT actor FROM steps
    UNION SELECT actor FROM deaths
    UNION SELECT actor FROM marks WHERE kind IN ('spawn', 'start') AND NOT EXISTS (FROM steps)
    UNION SELECT actor FROM marks WHERE kind = 'spawn' AND x IS NOT NULL AND contains(file, actor || '/')
)
WHERE actor <> ''
ORDER BY actor
