-- Decisions joined to their outcomes. Windows run over narrow rows, since an observation can be kilobytes.
WITH decided AS NOT MATERIALIZED ({logged}),
answers AS (
    -- An outcome answers the latest decision before it that has the same number, or like it has none.
    SELECT decided.id, min(results.line) AS line
    FROM results ASOF JOIN decided
      ON results.actor = decided.actor AND results.file = decided.file AND results.session = decided.session
     AND coalesce(results.step, -1) = coalesce(decided.step, -1) AND results.line >= decided.line
    GROUP BY ALL
), joined AS NOT MATERIALIZED (
    SELECT decided.* REPLACE (
               coalesce(decided.description, results.description) AS description,
               coalesce(decided.seconds, greatest(results.t - decided.t, results.t * 0)) AS seconds,
               {outcome}),
           coalesce(results.line, CASE WHEN coalesce(decided.ok::VARCHAR, decided.outcome, decided.seconds::VARCHAR)
                                            IS NOT NULL THEN decided.line END) AS answered_at
    FROM decided LEFT JOIN answers USING (id)
    LEFT JOIN results ON results.file = decided.file AND results.line = answers.line
), ordered AS (
    SELECT id, actor, inventory, row_number() OVER turn AS n, lag(inventory IGNORE NULLS) OVER turn AS previous
    FROM joined WINDOW turn AS (PARTITION BY actor ORDER BY t, id)
), opening AS (
    SELECT actor, arg_min(items, id) AS items FROM ({openings}) GROUP BY actor
), changes AS (
    SELECT id, n, coalesce(previous, opening.items) AS before,
           CASE WHEN inventory = before THEN MAP {{}} WHEN inventory <> before THEN items_over(inventory, before) END AS gained,
           CASE WHEN inventory = before THEN MAP {{}} WHEN inventory <> before THEN items_over(before, inventory) END AS lost
    FROM ordered LEFT JOIN opening USING (actor)
)
SELECT joined.* REPLACE (
           changes.n AS n, answered_at AS result_line,
           coalesce(family, nullif(regexp_replace(action, '[ _:]*[(\[{{].*|([ _:,#]+-?[0-9.]+)+$', '', 's'), ''), action) AS family,
           coalesce(joined.gained, changes.gained) AS gained, coalesce(joined.lost, changes.lost) AS lost)
FROM joined JOIN changes USING (id)
