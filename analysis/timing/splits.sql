-- What the tables show of each split, apart from changes of dimension.
WITH held AS (
    SELECT actor, t + coalesce(seconds, 0) AS t, file, coalesce(result_line, line) AS line, inventory, gained
    FROM steps WHERE inventory IS NOT NULL OR gained IS NOT NULL
    UNION ALL
    SELECT actor, t, file, line, inventory, NULL FROM samples WHERE inventory IS NOT NULL
    UNION ALL
    SELECT actor, t, file, line, items, NULL FROM marks WHERE kind = 'start' AND items IS NOT NULL
),
readings AS (
    SELECT actor, {'t': t, 'file': file, 'line': line} AS place, inventory, gained FROM held
),
firsts AS (
    SELECT actor, min(place) FILTER (inventory IS NOT NULL) AS opening FROM readings GROUP BY actor
),
sightings AS (
    SELECT actor, item, min(place) AS seen, min(place) FILTER (gained[item] > 0) AS got
    FROM (
        SELECT *, unnest(list_intersect(map_keys(inventory) || [], $items)) AS item FROM readings
        UNION ALL
        SELECT *, unnest(list_intersect(map_keys(gained), $items)) FROM readings WHERE inventory IS NULL
    )
    WHERE inventory[item] > 0 OR gained[item] > 0
    GROUP BY ALL
),
-- An item held from the first reading on was brought along, not obtained.
obtained AS (
    SELECT actor, item, CASE WHEN seen IS DISTINCT FROM opening THEN seen ELSE got END AS place
    FROM sightings JOIN firsts USING (actor)
)
SELECT 'obtain_' || item AS name, actor, place.t, place.file, place.line, 'inventory' AS source
FROM obtained WHERE place IS NOT NULL
UNION ALL
SELECT name, actor, t, file, line, 'logged' FROM milestones
UNION ALL
(SELECT 'kill_dragon', actor, t, file, line, 'dragon' FROM dragon WHERE health <= 0 ORDER BY t, file, line LIMIT 1)
ORDER BY t, file, line, name
