-- Decisions joined to their outcomes. Windows run over narrow rows, since an observation can be kilobytes.
WITH decided AS NOT MATERIALIZED ({logged}),
answers AS MATERIALIZED (
    -- An outcome answers the latest decision before it that has the same number, or like it has none.
    SELECT decided.id, min(results.rowid) AS answer
    FROM (SELECT rowid, hash(actor, file, session, step) AS lane, line FROM {results}) AS results
    ASOF JOIN (SELECT id, hash(actor, file, session, step) AS lane, line FROM decided) AS decided USING (lane, line)
    GROUP BY ALL
), joined AS NOT MATERIALIZED (
    SELECT id, {columns}, greatest(results.t - decided.t, results.t * 0) AS taken_s, results.line AS answer_line
    FROM decided LEFT JOIN answers USING (id) LEFT JOIN {results} AS results ON results.rowid = answer
), ordered AS (
    SELECT id, actor, inventory, row_number() OVER turn AS n, lag(inventory IGNORE NULLS) OVER turn AS previous
    FROM joined WINDOW turn AS (PARTITION BY actor ORDER BY t, id)
), opening AS (
    SELECT actor, arg_min(items, id) AS items FROM ({openings}) GROUP BY actor
), changes AS (
    SELECT id, n, coalesce(previous, opening.items) AS before,
           CASE WHEN before IS NOT NULL THEN items_over(inventory, before) END AS gained,
           CASE WHEN inventory IS NOT NULL THEN items_over(before, inventory) END AS lost
    FROM ordered LEFT JOIN opening USING (actor)
)
SELECT joined.* REPLACE (
    changes.n AS n,
    coalesce(seconds, taken_s) AS seconds,
    coalesce(answer_line, CASE WHEN coalesce(ok::VARCHAR, outcome, seconds::VARCHAR) IS NOT NULL THEN line END) AS result_line,
    coalesce(family, nullif(regexp_replace(action, '[ _:]*[(\[{{].*|([ _:,#]+-?[0-9.]+)+$', '', 's'), ''), action) AS family,
    {gained} AS gained, {lost} AS lost)
FROM joined JOIN changes USING (id)
