WITH by_file AS (
    SELECT {actor} AS actor, {session} AS session, source, min(us) AS us, max(us) AS end_us,
           min(rowid) AS rowid, max(rowid) - min(rowid) AS lines, count(*) FILTER ({is_event}) AS events
    FROM scan WHERE shape >= 0 GROUP BY ALL
)
SELECT {common}, (max(end_us) OVER whole - {origin_us}) / 1e6 AS end_t,
       line + lines AS last_line, sum(events) OVER whole AS events
FROM by_file AS scan WHERE actor IS NOT NULL
WINDOW whole AS (PARTITION BY actor, scan.session)
QUALIFY row_number() OVER (whole ORDER BY us, rowid) = 1
