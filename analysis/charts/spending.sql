-- Model use in each $cell seconds. Calls that lack the same figures are summed together, so that they can be priced.
SELECT model, floor(t / $cell) AS cell, max(t) AS t, count(*) AS calls,
       sum(input_tokens) AS input_tokens, sum(cached_tokens) AS cached_tokens,
       sum(output_tokens) AS output_tokens, sum(cost_usd) AS cost_usd
FROM model_calls AS c
WHERE c.t IS NOT NULL
GROUP BY model, cell, c.input_tokens IS NULL, c.cached_tokens IS NULL, c.output_tokens IS NULL, c.cost_usd IS NULL
ORDER BY t, model, calls
