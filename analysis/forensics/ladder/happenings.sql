-- What steers a ladder agent, in each actor's own order.
WITH tier_changes AS (
    SELECT actor, t, file, line, tier
    FROM steps
    WHERE tier IS NOT NULL
    QUALIFY tier IS DISTINCT FROM lag(tier) OVER (PARTITION BY actor ORDER BY n)
),
logged AS (
    SELECT
        actor, t, file, line, kind, name, text, value,
        try_cast(CASE kind WHEN 'model_request' THEN data ->> 'tier' ELSE value::VARCHAR END AS BIGINT) AS tier,
        try_cast(data ->> 'attempt' AS BIGINT) AS attempt,
        data ->> 'call' AS call,
        json_transform(data, '{
            "importance": "DOUBLE", "limit_s": "DOUBLE", "remaining": "DOUBLE", "reason": "VARCHAR",
            "held": {"target": "VARCHAR", "importance": "DOUBLE", "distance": "DOUBLE", "remaining": "DOUBLE"}
        }') AS more
    FROM marks
    WHERE kind IN ('start', 'stop', 'tier', 'blocked', 'escalation', 'plan_resumed', 'intention', 'recovery',
                   'model_request')
)
SELECT * FROM logged
UNION ALL BY NAME SELECT *, 'step' AS kind FROM tier_changes
UNION ALL BY NAME SELECT actor, t, file, line, 'death' AS kind FROM deaths
UNION ALL BY NAME SELECT actor, t, file, line, 'model_reply' AS kind, tier, attempt, call FROM model_calls
ORDER BY actor, t, file, line, kind <> 'step', kind <> 'blocked', kind DESC
