-- What each actor had done by a given time.
WITH deeds AS (
    SELECT actor, t, 'program' AS what FROM programs
    UNION ALL SELECT actor, t, 'death' FROM deaths
    UNION ALL BY NAME SELECT actor, t, 'call' AS what, input_tokens, output_tokens FROM model_calls
)
SELECT
    actor,
    CASE WHEN EXISTS (FROM programs) THEN count(*) FILTER (what = 'program') END AS programs,
    count(*) FILTER (what = 'death') AS deaths,
    CASE WHEN EXISTS (FROM model_calls) THEN count(*) FILTER (what = 'call') END AS calls,
    sum(input_tokens) AS input_tokens,
    sum(output_tokens) AS output_tokens
FROM (SELECT * FROM deeds WHERE t <= $until UNION ALL BY NAME SELECT unnest($agents::VARCHAR[]) AS actor)
GROUP BY actor
ORDER BY actor
