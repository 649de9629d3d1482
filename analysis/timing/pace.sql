SELECT
    (SELECT {'samples': nullif(count(*), 0), 'max_degrees': max(degrees)} FROM turns WHERE source = 'control')
        AS camera,
    (SELECT list(t ORDER BY t, line) FROM marks WHERE kind = 'blast') AS blasts,
    (SELECT count(*) FROM marks WHERE kind = 'capture_failure') AS capture_failures,
    (SELECT count(*) FROM recordings) AS recordings,
    (SELECT sum(frames / fps) FROM recordings WHERE edge = 'finished' AND fps > 0) AS video_s,
    (SELECT CASE WHEN count(ok) > 0 THEN count(*) FILTER (NOT ok) END FROM steps) AS failed,
    (SELECT nullif(count(*), 0) FROM model_calls WHERE role = 'planner') AS planner_calls
