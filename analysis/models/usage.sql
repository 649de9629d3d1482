-- Calls that lack the same figures are priced alike, so each such group can be priced as one call.
SELECT
    model, role,
    count(*) AS calls,
    count(*) FILTER (NOT ok) AS failed,
    sum(input_tokens) AS input_tokens,
    sum(cached_tokens) AS cached_tokens,
    sum(output_tokens) AS output_tokens,
    sum(cost_usd) AS logged_cost_usd,
    sum(latency_s) AS latency_s
FROM model_calls
GROUP BY model, role, input_tokens IS NULL, output_tokens IS NULL, cost_usd IS NULL
ORDER BY role, model, calls, input_tokens, output_tokens
