-- For each role, the stages in which it was called.
WITH stays AS (
    SELECT unnest($actors::VARCHAR[]) AS actor, unnest($names::VARCHAR[]) AS name, unnest($starts::DOUBLE[]) AS t
),
calls AS (
    SELECT actor, role, stage, t - coalesce(latency_s, 0) AS t FROM model_calls
    UNION ALL
    SELECT actor, name, text, t FROM marks WHERE kind = 'model_request'
),
placed AS (
    SELECT DISTINCT role, stage FROM calls WHERE stage IS NOT NULL
    UNION
    SELECT role, stays.name
    FROM (SELECT * FROM calls WHERE stage IS NULL) AS calls
    ASOF LEFT JOIN stays ON calls.actor = stays.actor AND calls.t >= stays.t
)
SELECT role, list(stage) AS stages FROM placed GROUP BY role ORDER BY role
