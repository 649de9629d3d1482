-- Each record belongs to the last restart of its actor at or before it, by time and then by line.
UPDATE scan SET session = numbered.session
FROM (
    WITH records AS NOT MATERIALIZED (
        SELECT rowid AS id, {actor} AS actor, coalesce(us, 0)::HUGEINT * 4294967296 + rowid AS position
        FROM scan WHERE shape >= 0
    ), restarts AS (
        SELECT actor, position, row_number() OVER (PARTITION BY actor ORDER BY position) AS session
        FROM records WHERE id IN (SELECT unnest(from_json($ids, '["BIGINT"]')))
    )
    SELECT id, session FROM records ASOF JOIN restarts USING (actor, position)
) AS numbered
WHERE scan.rowid = numbered.id
