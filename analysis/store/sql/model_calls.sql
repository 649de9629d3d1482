-- Replies, with what only their request says, and with running totals turned into each call's share.
WITH requests AS ({requests}),
replies AS (
    SELECT calls.* REPLACE (
        coalesce(calls.trigger, requests.trigger) AS trigger, coalesce(calls.stage, requests.stage) AS stage,
        coalesce(calls.step, requests.step) AS step, coalesce(calls.background, requests.background) AS background)
    FROM ({logged}) AS calls ASOF LEFT JOIN requests
      ON calls.actor = requests.actor AND calls.role = requests.role AND calls.id >= requests.id
), totals AS (
    SELECT id, lag(input_tokens IGNORE NULLS) OVER earlier AS input, lag(cached_tokens IGNORE NULLS) OVER earlier AS cached,
           lag(output_tokens IGNORE NULLS) OVER earlier AS output, lag(cost_usd IGNORE NULLS) OVER earlier AS cost,
           -- A total that falls has begun again from zero.
           coalesce(input_tokens < input OR output_tokens < output, false) AS fell
    FROM replies WHERE running IS NOT NULL WINDOW earlier AS (PARTITION BY actor, running ORDER BY t, id)
)
SELECT replies.* REPLACE (
    input_tokens - coalesce(input, 0) AS input_tokens, output_tokens - coalesce(output, 0) AS output_tokens,
    cached_tokens - least(cached_tokens, coalesce(cached, 0)) AS cached_tokens,
    cost_usd - least(cost_usd, coalesce(cost, 0)) AS cost_usd)
FROM replies LEFT JOIN (FROM totals WHERE NOT fell) USING (id)
