-- What the text of some steps says. Each distinct text is read once.
WITH wanted AS (
    SELECT unnest(range(part[1], part[2] + 1)) AS n FROM (SELECT unnest(from_json($parts, '[["BIGINT"]]')) AS part)
),
chosen AS (
    SELECT n,
           concat_ws(' ', coalesce(action, description), left(arguments, 2000)) AS deed,
           coalesce(left(outcome, 400), '') AS said,
           coalesce(left(description, 200), '') AS described,
           try_cast(regexp_extract(seen::VARCHAR, $seen_health, 1) AS DOUBLE) AS seen_health,
           try_cast(regexp_extract(seen::VARCHAR, $seen_distance, 1) AS DOUBLE) AS seen_distance,
           coalesce(regexp_matches(seen::VARCHAR, $seen_damage), false) AS seen_damage
    FROM steps SEMI JOIN wanted USING (n)
    WHERE actor = $actor
),
deeds AS (
    SELECT deed, hash(regexp_replace(lower(deed), $varying, '#', 'g')) AS doing,
           regexp_extract(lower(deed), $coordinates, ['x', 'y', 'z']) AS aim
    FROM (SELECT DISTINCT deed FROM chosen)
),
outcomes AS (
    SELECT
        said,
        lower(said) AS text,
        hash(regexp_replace(text, $varying, '#', 'g')) AS saying,
        regexp_matches(text, $barren) AS barren,
        regexp_matches(text, $yielding) AS yielding,
        regexp_matches(text, $hurting) AS hurting,
        regexp_extract(text, $coordinates, ['x', 'y', 'z']) AS reached,
        try_cast(regexp_extract(text, $dragon_health, 1) AS DOUBLE) AS dragon_health,
        coalesce(
            try_cast(regexp_extract(text, $falling_before, 1) AS DOUBLE),
            try_cast(regexp_extract(text, $falling_after, 1) AS DOUBLE),
            CASE WHEN NOT regexp_matches(text, $counting)
                 THEN -try_cast(regexp_extract(text, $rising, 1) AS DOUBLE) END
        ) AS gauge
    FROM (SELECT DISTINCT said FROM chosen)
),
subjects AS (
    SELECT text,
           regexp_matches(lower(text), $furnace) AS furnace,
           regexp_matches(lower(text), $dragon) AS dragon,
           regexp_matches(lower(text), $pending) AS pending
    FROM (SELECT DISTINCT concat_ws(' ', left(deed, 200), described, said) AS text FROM chosen)
)
SELECT
    n - 1 AS step, doing, hash(deed) AS exact, saying, deed = '' AS nameless, said = '' AS silent,
    barren, yielding, hurting OR seen_damage AS hurting, subjects.pending, furnace, dragon,
    coalesce(try_cast(aim.x AS DOUBLE), try_cast(reached.x AS DOUBLE), 'nan') AS x,
    coalesce(try_cast(aim.y AS DOUBLE), try_cast(reached.y AS DOUBLE), 'nan') AS y,
    coalesce(try_cast(aim.z AS DOUBLE), try_cast(reached.z AS DOUBLE), 'nan') AS z,
    coalesce(gauge, 'nan') AS gauge,
    coalesce(dragon_health, 'nan') AS dragon_health,
    coalesce(seen_health, 'nan') AS seen_health,
    coalesce(seen_distance, 'nan') AS seen_distance
FROM chosen
JOIN deeds USING (deed)
JOIN outcomes USING (said)
JOIN subjects ON subjects.text = concat_ws(' ', left(deed, 200), described, said)
