-- Every step as numbers.
WITH names AS (
    SELECT DISTINCT coalesce(family, description, '') AS name FROM steps
),
spelled AS (
    SELECT name, lower(regexp_replace(regexp_replace(left(name, 80), '([a-z])([A-Z])', '\1 \2', 'g'),
                                      '[^A-Za-z]+', ' ', 'g')) AS words
    FROM names
),
verbs AS (
    SELECT name, ({verbs})::SMALLINT AS verb FROM spelled
)
SELECT
    list_position($actors, actor)::INT - 1 AS actor,
    n::INT AS n,
    coalesce(t, 'nan') AS t,
    coalesce(seconds, 'nan') AS seconds,
    coalesce(deciding_s, 0) AS deciding_s,
    coalesce(NOT ok, false) AS failed,
    verb,
    hash(name) AS family
FROM steps JOIN verbs ON name = coalesce(family, description, '')
