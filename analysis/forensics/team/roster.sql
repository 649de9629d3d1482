-- Those who played. Where steps are logged, joining alone does not count, since an observer joins too.
SELECT DISTINCT actor FROM (
    SELECT actor FROM steps
    UNION SELECT actor FROM deaths
    UNION SELECT actor FROM marks WHERE kind IN ('spawn', 'start') AND NOT EXISTS (FROM steps)
)
WHERE actor <> ''
ORDER BY actor
