-- How each inventory differs from the one before it, from every kind of record that holds one.
WITH readings AS NOT MATERIALIZED (
    SELECT actor, t, file, line, inventory, 'state reading' AS source FROM samples WHERE inventory IS NOT NULL
    UNION ALL SELECT actor, t, file, line, inventory, 'result' FROM results
    UNION ALL SELECT actor, t + coalesce(seconds, 0), file, line, inventory, 'result' FROM steps WHERE result_line = line
    UNION ALL SELECT actor, t, file, line, inventory, 'observation' FROM observed
    UNION ALL SELECT actor, t, file, line, items, 'start' FROM marks WHERE kind = 'start'
), changed AS (
    SELECT file, line, source, lag(t) OVER turn AS since, lag(source) OVER turn AS earlier_source,
           count(*) OVER () AS readings
    FROM (SELECT * REPLACE (hash(inventory) AS inventory) FROM readings WHERE inventory IS NOT NULL AND t IS NOT NULL)
    WINDOW turn AS (PARTITION BY actor ORDER BY t, file, line)
    QUALIFY inventory IS DISTINCT FROM lag(inventory) OVER turn
), paired AS (
    SELECT *, lag(inventory) OVER (PARTITION BY actor ORDER BY t, file, line) AS before
    FROM readings JOIN changed USING (file, line, source) WHERE inventory IS NOT NULL
)
SELECT actor, t, since, file, line, source, earlier_source, readings,
       CASE WHEN before IS NOT NULL THEN items_over(inventory, before) END AS gained,
       items_over(before, inventory) AS lost,
       [item FOR item IN map_keys(inventory) IF suffix(item, '_pickaxe')] AS tools
FROM paired
