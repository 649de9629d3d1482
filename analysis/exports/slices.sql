-- What a trace shows, in the order in which its tracks are filled. A slice with no length is an instant.
WITH slices AS (
    SELECT actor, 'Time' AS track, bucket AS name, t, end_t - t AS seconds, NULL AS file, NULL AS line, NULL AS detail
    FROM spans
    UNION ALL
    SELECT actor, 'Actions', coalesce(description, action, 'step'), t, seconds, file, line, outcome FROM steps
    UNION ALL
    SELECT actor, 'Model: ' || coalesce(role, 'calls'), coalesce(model, role, 'call'), t - coalesce(latency_s, 0),
           latency_s, file, line, trigger
    FROM model_calls
    UNION ALL
    SELECT actor, 'Events', 'death', t, NULL, file, line, coalesce(message, cause) FROM deaths
    UNION ALL
    SELECT actor, 'Events', coalesce(name, 'milestone'), t, NULL, file, line, NULL FROM milestones
    UNION ALL
    SELECT actor, 'Chat', CASE WHEN $redact THEN 'message' ELSE coalesce(text, 'message') END, t, NULL, file, line, channel
    FROM chat
    UNION ALL
    SELECT unnest(from_json($derived, '[{{"actor": "VARCHAR", "track": "VARCHAR", "name": "VARCHAR", "t": "DOUBLE",
        "seconds": "DOUBLE", "file": "VARCHAR", "line": "BIGINT", "detail": "VARCHAR"}}]'), recursive := true)
)
SELECT coalesce({actor}, 'server') AS actor, {track} AS track, left({name}, 200) AS name,
       round(t * 1e6)::BIGINT AS begin_us, round((t + seconds) * 1e6)::BIGINT AS end_us,
       {file} || ':' || line AS place, left({detail}, 500) AS detail
FROM slices WHERE t IS NOT NULL
ORDER BY actor, track, begin_us, end_us DESC, line
