-- What an actor logged during each of some periods, which are in order and do not overlap.
WITH periods AS (
    SELECT unnest($starts::DOUBLE[]) AS t, unnest($ends::DOUBLE[]) AS end_t, generate_subscripts($starts, 1) AS period
),
-- Joining on slots of time keeps the join linear in the number of events.
slots AS (
    SELECT *, unnest(range(floor(t / $slot_s)::BIGINT, floor(end_t / $slot_s)::BIGINT + 1)) AS slot FROM periods
),
by_file AS (
    SELECT period, file, count(*) AS records, min(line) AS first_line, max(line) AS last_line
    FROM events JOIN slots ON floor(events.t / $slot_s)::BIGINT = slot AND events.t > slots.t AND events.t < end_t
    WHERE actor = $actor
    GROUP BY ALL
),
logged AS (
    SELECT * REPLACE (sum(records) OVER (PARTITION BY period) AS records) FROM by_file
    QUALIFY row_number() OVER (PARTITION BY period ORDER BY by_file.records DESC, file) = 1
),
moved AS (
    SELECT period, greatest(max(x) - min(x), max(y) - min(y), max(z) - min(z)) AS roamed
    FROM samples JOIN slots ON floor(samples.t / $slot_s)::BIGINT = slot AND samples.t > slots.t AND samples.t < end_t
    WHERE actor = $actor
    GROUP BY ALL
)
SELECT coalesce(records, 0) AS records, file, first_line, last_line, roamed
FROM periods LEFT JOIN logged USING (period) LEFT JOIN moved USING (period)
ORDER BY period
