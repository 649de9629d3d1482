SELECT
    run, actor, n, step, round(t, 6) AS t, stage,
    (SELECT arg_max(text, (marks.t, marks.line)) FROM marks
     WHERE kind = 'plan' AND marks.actor = steps.actor AND marks.t <= steps.t) AS objective,
    seen, offered, choice, action, arguments, description, model,
    round(deciding_s, 6) AS deciding_s, round(seconds, 6) AS seconds, ok, outcome,
    CASE WHEN x IS NOT NULL THEN {'x': x, 'y': y, 'z': z} END AS position,
    dimension, health, inventory, gained, lost, file, line, result_line
FROM steps
WHERE actor = $actor AND n = $n
