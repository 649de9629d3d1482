WITH changes AS (
    SELECT actor, unnest(map_keys(gained)) AS item, unnest(map_values(gained)) AS gained, 0 AS lost FROM steps
    UNION ALL
    SELECT actor, unnest(map_keys(lost)), 0, unnest(map_values(lost)) FROM steps
)
SELECT actor, item, sum(gained) AS gained, sum(lost) AS lost
FROM changes
GROUP BY actor, item
ORDER BY gained DESC, lost DESC, actor, item
