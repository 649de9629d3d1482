-- Each call between the step before it and the step after. Without a clock, lines give the order.
WITH calls AS (
    SELECT *, coalesce(t, line) AS answered, coalesce(t - coalesce(latency_s, 0), line) AS asked
    FROM model_calls
    WHERE $controllers OR role IS DISTINCT FROM 'controller'
    ORDER BY t, file, line
    LIMIT $limit
),
moves AS (
    SELECT actor, max(n) AS last_n, min(n) AS first_n, arg_min(action, n) AS action, coalesce(t, line) AS moment
    FROM steps
    WHERE coalesce(t, line) <= (SELECT max(answered) FROM calls) + 3600
    GROUP BY actor, moment
),
plans AS (
    SELECT actor, kind, text, t, line, file, data ->> 'call' AS call FROM marks
    WHERE kind IN ('plan', 'plan_discarded')
),
-- A plan belongs to the call that it names, or else to the call on its own line.
verdicts AS (
    SELECT calls.file, calls.line, plans.kind, plans.text
    FROM calls JOIN plans ON calls.call = plans.call
    UNION ALL
    SELECT file, line, plans.kind, plans.text FROM calls JOIN plans USING (file, line)
),
fates AS (
    SELECT file, line, min(text) FILTER (kind = 'plan') AS objective,
           min(coalesce(text, 'discarded')) FILTER (kind = 'plan_discarded') AS discarded
    FROM verdicts
    GROUP BY ALL
)
SELECT
    calls.actor, calls.t, role, model, trigger, stage, background, ok, latency_s,
    input_tokens, cached_tokens, output_tokens, cost_usd, objective, discarded,
    earlier.action AS action_before, later.action AS action_after, file, line,
    earlier.last_n AS n_before, later.first_n AS n_after
FROM calls
LEFT JOIN fates USING (file, line)
ASOF LEFT JOIN moves AS earlier ON calls.actor = earlier.actor AND asked > earlier.moment
ASOF LEFT JOIN moves AS later ON calls.actor = later.actor AND answered <= later.moment
ORDER BY calls.t, file, line
