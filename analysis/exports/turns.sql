-- One actor's steps, model calls, chat and deaths in order. A call on a step's own line belongs to that step.
WITH acts AS (FROM ({steps}) WHERE actor = $actor),
calls AS (FROM ({model_calls}) WHERE actor = $actor),
turns AS (
    SELECT t, file, line, 'step' AS what, coalesce(description, action) AS text, action, arguments, seen::VARCHAR AS seen,
           offered, ok, outcome, seconds, stage, gained, lost, model
    FROM acts
    UNION ALL BY NAME
    SELECT t, file, line, 'call' AS what, text, model FROM calls ANTI JOIN acts USING (file, line)
    UNION ALL BY NAME
    SELECT t, file, line, 'chat' AS what, text, speaker FROM ({chat}) WHERE actor = $actor AND channel <> 'server'
    UNION ALL BY NAME
    SELECT t, file, line, 'death' AS what, coalesce(message, 'Died') AS text FROM ({deaths}) WHERE actor = $actor
)
SELECT turns.*, calls.line IS NOT NULL AS called, calls.input_tokens, calls.cached_tokens, calls.output_tokens, calls.cost_usd
FROM turns LEFT JOIN calls ON calls.file = turns.file AND calls.line = turns.line AND what IN ('step', 'call')
ORDER BY turns.t, turns.file, turns.line, what
