-- The fast streams of readings, summed up by the second, so that they are scanned once.
WITH sampled AS (
    SELECT actor, inventory IS NULL AS bare, floor(t) AS second, min(t) AS first_t, max(t) AS last_t, count(*) AS readings
    FROM samples GROUP BY ALL
), displayed AS (
    SELECT actor, floor(t) AS second, min(t) AS first_t, max(t) AS last_t, count(*) AS readings, max(abs(degrees)) AS widest
    FROM turns WHERE source = 'display' GROUP BY ALL
)
SELECT * EXCLUDE (bare), if(bare, 'position readings', 'state readings') AS stream FROM sampled
UNION ALL BY NAME
SELECT *, 'display turns' AS stream FROM displayed
