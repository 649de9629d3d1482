WITH returns AS (
    SELECT actor, t FROM marks WHERE kind IN ('start', 'spawn', 'respawn') AND t IS NOT NULL
),
restarts AS (
    SELECT actor, lag(end_t) OVER (PARTITION BY actor ORDER BY session) AS t, t AS end_t
    FROM (SELECT actor, session, min(t) AS t, max(end_t) AS end_t FROM sessions GROUP BY ALL)
),
stops AS (
    SELECT stop.actor, stop.t, returns.t AS end_t
    FROM (SELECT actor, t FROM marks WHERE kind = 'stop') AS stop
    ASOF LEFT JOIN returns ON stop.actor = returns.actor AND stop.t < returns.t
),
outages AS (
    SELECT down.t, up.t AS end_t
    FROM (SELECT t FROM marks WHERE kind = 'server' AND name = 'stopped') AS down
    ASOF LEFT JOIN (SELECT t FROM marks WHERE kind = 'server' AND name = 'started') AS up ON down.t < up.t
),
lives AS (
    SELECT deaths.actor, deaths.t, returns.t AS end_t
    FROM deaths
    ASOF LEFT JOIN returns ON deaths.actor = returns.actor AND deaths.t <= returns.t
),
periods AS (
    SELECT 'restart' AS kind, * FROM restarts
    UNION ALL SELECT 'stopped', * FROM stops
    UNION ALL SELECT 'stopped', actor, t, end_t FROM outages, (SELECT DISTINCT actor FROM sessions)
    UNION ALL SELECT 'dead', * FROM lives
    UNION ALL
    SELECT 'call', actor, t - latency_s, t FROM model_calls
    WHERE background IS NOT TRUE AND role IS DISTINCT FROM 'controller'
)
SELECT actor, kind, list(t ORDER BY t, end_t) AS starts, list(coalesce(end_t, 'inf') ORDER BY t, end_t) AS ends
FROM periods
WHERE t IS NOT NULL
GROUP BY ALL
