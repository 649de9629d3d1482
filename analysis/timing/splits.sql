-- What the tables show of each split, apart from changes of dimension. Without a clock, lines give the order.
WITH held AS NOT MATERIALIZED (
    SELECT actor, t + coalesce(seconds, 0) AS t, file, coalesce(result_line, line) AS line,
           coalesce(inventory, gained) AS inventory, gained
    FROM steps WHERE inventory IS NOT NULL OR gained IS NOT NULL
    UNION ALL
    SELECT actor, t, file, line, inventory, NULL FROM samples WHERE inventory IS NOT NULL
    UNION ALL
    SELECT actor, t, file, line, items, NULL FROM marks WHERE kind = 'start' AND items IS NOT NULL
),
openings AS (
    SELECT actor, min(coalesce(t, line)) AS opening FROM held GROUP BY actor
),
sightings AS (
    SELECT actor, item, min(moment) AS seen, min(moment) FILTER (gained[item] > 0) AS got
    FROM (SELECT actor, coalesce(t, line) AS moment, gained,
                 unnest(map_keys(inventory)) AS item, unnest(map_values(inventory)) AS count FROM held)
    WHERE count > 0 AND item IN (SELECT unnest($items))
    GROUP BY ALL
),
-- An item held from the first reading on was brought along, not obtained.
obtained AS (
    SELECT actor, item, CASE WHEN seen > opening THEN seen ELSE got END AS moment
    FROM sightings JOIN openings USING (actor)
)
SELECT 'obtain_' || item AS name, held.actor, t, file, line, 'inventory' AS source
FROM held JOIN obtained ON held.actor = obtained.actor AND coalesce(t, line) = moment AND inventory[item] > 0
UNION ALL
SELECT name, actor, t, file, line, 'logged' FROM milestones
UNION ALL
(SELECT 'kill_dragon', actor, t, file, line, 'dragon' FROM dragon WHERE health <= 0 ORDER BY t, file, line LIMIT 1)
ORDER BY t, file, line, name
