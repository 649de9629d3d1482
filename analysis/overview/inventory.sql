WITH changes AS (
    SELECT actor, n, t, action, file, line, unnest(map_keys(gained)) AS item, unnest(map_values(gained)) AS change
    FROM steps
    UNION ALL
    SELECT actor, n, t, action, file, line, unnest(map_keys(lost)), -unnest(map_values(lost))
    FROM steps
)
SELECT actor, n, t, action, item, change, file, line FROM changes ORDER BY actor, n, item
