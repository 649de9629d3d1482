-- The steps that a page carries, shortened. They are scrubbed first, so that no secret is cut in half.
SELECT
    actor, n, round(t, 3) AS t, round(seconds, 2) AS seconds, ok, file, line,
    left(stage, 60) AS stage, objective,
    left(action, $width) AS action, left(description, $width) AS description,
    left(coalesce(code, arguments), 3 * $width) AS code, left(outcome, $width) AS outcome,
    [[left(e.key, 40), left(e.value, $width)]
     FOR e IN observation[:$entries] IF e.value NOT IN ('', '[]', '{}')] AS seen,
    CASE WHEN json_type(seen) <> 'OBJECT' THEN left(seen ->> '$', $width) END AS told,
    [{text: left(coalesce(o.description, o.key), $width), probability: round(o.probability, 2),
      chosen: o.key = coalesce(choice, action)}
     FOR o, i IN offered IF i <= $entries OR o.key = coalesce(choice, action)] AS offered,
    len(offered) AS options,
    left(array_to_string(list_concat(
        [format('+{} {}', e.value, e.key) FOR e IN map_entries(gained)],
        [format('−{} {}', e.value, e.key) FOR e IN map_entries(lost)]), ', '), $width) AS change
FROM carried
ORDER BY carried.t, actor, n
