-- The steps that a page carries, scrubbed and then shortened: every $stride-th, and each that begins a finding.
WITH picked AS MATERIALIZED (
    FROM steps
    WHERE (n - 1) % $stride = 0 OR line IN (SELECT unnest($lines::BIGINT[]))
),
sources AS (FROM programs SEMI JOIN picked USING (file, line)),
safe_steps AS ({steps}),
safe_programs AS ({programs}),
plans AS (SELECT actor, t, left({objective}, 240) AS objective FROM marks WHERE kind = 'plan' AND t IS NOT NULL),
safe_plans AS (SELECT {actor} AS actor, t, max(objective) AS objective FROM plans GROUP BY ALL)
SELECT
    s.actor, s.n, round(s.t, 3) AS t, round(s.seconds, 2) AS seconds, s.ok, s.file, s.line,
    left(s.stage, 60) AS stage, plan.objective,
    left(s.action, $width) AS action, left(s.description, $width) AS description,
    left(coalesce(p.code, s.arguments), 3 * $width) AS code, left(s.outcome, $width) AS outcome,
    [[left(e.key, 40), left(e.value, $width)]
     FOR e IN map_entries(try(json_transform(s.seen, '"MAP(VARCHAR, VARCHAR)"')))[:$entries]
     IF e.value NOT IN ('', '[]', '{}')] AS seen,
    CASE WHEN json_type(s.seen) <> 'OBJECT' THEN left(s.seen ->> '$', $width) END AS told,
    [{text: left(coalesce(o.description, o.key), $width), probability: round(o.probability, 2),
      chosen: o.key = coalesce(s.choice, s.action)}
     FOR o, i IN s.offered IF i <= $entries OR o.key = coalesce(s.choice, s.action)] AS offered,
    len(s.offered) AS options,
    left(array_to_string(list_concat(
        [format('+{} {}', e.value, e.key) FOR e IN map_entries(s.gained)],
        [format('−{} {}', e.value, e.key) FOR e IN map_entries(s.lost)]), ', '), $width) AS change
FROM safe_steps AS s
LEFT JOIN (SELECT DISTINCT ON (file, line) file, line, code FROM safe_programs) AS p USING (file, line)
ASOF LEFT JOIN safe_plans AS plan ON plan.actor = s.actor AND plan.t <= s.t
ORDER BY s.t, s.actor, s.n
