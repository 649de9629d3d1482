SELECT
    (SELECT count(*) FROM events) AS events,
    (SELECT count(*) FROM duplicates) AS duplicates,
    (SELECT count(*) FROM rejected) AS rejected_count,
    (SELECT count(*) FROM steps) AS steps,
    (SELECT count(*) FROM deaths) AS deaths,
    (SELECT coalesce(sum(restarts), 0) FROM (SELECT count(DISTINCT session) - 1 AS restarts FROM sessions GROUP BY actor))
        AS restarts
