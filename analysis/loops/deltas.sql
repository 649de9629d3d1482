WITH changes AS (
    SELECT actor, n, unnest(map_keys(gained)) AS item, unnest(map_values(gained)) AS delta FROM steps
    UNION ALL
    SELECT actor, n, unnest(map_keys(lost)), -unnest(map_values(lost)) FROM steps
)
SELECT list_position($actors, actor)::INT - 1 AS actor, n::INT AS n, hash(item) AS item, delta::DOUBLE AS delta,
       regexp_matches(item, $smelted) AS smelted
FROM changes
WHERE delta <> 0
