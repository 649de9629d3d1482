-- The steps that a page carries, scrubbed: every $stride-th, and each that begins a finding.
WITH picked AS MATERIALIZED (
    FROM steps
    WHERE (n - 1) % $stride = 0 OR line IN (SELECT unnest($lines::BIGINT[]))
),
sources AS (FROM programs SEMI JOIN picked USING (file, line)),
safe_steps AS ({steps}),
safe_programs AS ({programs}),
plans AS (SELECT actor, t, left({objective}, 240) AS objective FROM marks WHERE kind = 'plan' AND t IS NOT NULL),
safe_plans AS (SELECT {actor} AS actor, t, max(objective) AS objective FROM plans GROUP BY ALL)
SELECT s.*, plan.objective, p.code, map_entries(try(json_transform(s.seen, '"MAP(VARCHAR, VARCHAR)"'))) AS observation
FROM safe_steps AS s
LEFT JOIN (SELECT DISTINCT ON (file, line) file, line, code FROM safe_programs) AS p USING (file, line)
ASOF LEFT JOIN safe_plans AS plan ON plan.actor = s.actor AND plan.t <= s.t
