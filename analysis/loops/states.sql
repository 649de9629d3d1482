SELECT
    list_position($actors, actor)::INT - 1 AS actor,
    n::INT AS n,
    hash(file) AS file,
    line,
    coalesce(x, 'nan') AS x,
    CASE WHEN x IS NULL THEN 'nan' ELSE coalesce(y, 0) END AS y,
    coalesce(z, 'nan') AS z,
    inventory IS NOT NULL OR gained IS NOT NULL AS holds
FROM steps
