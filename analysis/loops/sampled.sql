-- Changes of inventory between one actor's samples.
WITH pairs AS (
    SELECT t, inventory, lag(inventory) OVER (ORDER BY t, line) AS before
    FROM samples
    WHERE actor = $actor AND inventory IS NOT NULL AND t IS NOT NULL
),
changes AS (
    SELECT t, inventory, before, unnest(list_distinct(map_keys(inventory) || map_keys(before))) AS item
    FROM pairs WHERE inventory <> before
)
SELECT t, hash(item) AS item, (coalesce(inventory[item], 0) - coalesce(before[item], 0))::DOUBLE AS delta,
       regexp_matches(item, $smelted) AS smelted
FROM changes
WHERE delta <> 0
ORDER BY t
