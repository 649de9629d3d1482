-- `stretch` counts the milestones passed. Calls that lack the same figures can be priced as one.
SELECT
    actor, model, len([reached FOR reached IN $times::DOUBLE[] IF reached < t]) AS stretch,
    count(*) AS calls,
    sum(input_tokens) AS input_tokens,
    sum(cached_tokens) AS cached_tokens,
    sum(output_tokens) AS output_tokens,
    sum(cost_usd::DECIMAL(38, 12))::DOUBLE AS logged_cost_usd
FROM model_calls
GROUP BY actor, model, stretch, input_tokens IS NULL, output_tokens IS NULL, cost_usd IS NULL
ORDER BY ALL
