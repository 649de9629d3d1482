-- One row for an event that several files or record types tell within moments of each other.
-- A teller that tells it twice saw it twice. Each column comes from the first rule that knows it.
WITH apart AS (
    SELECT *, coalesce(t - lag(t) OVER (PARTITION BY {key} ORDER BY t, id) > 2.5, true) AS fresh FROM ({logged})
), bursts AS (
    SELECT *, count(*) FILTER (fresh) OVER (PARTITION BY {key} ORDER BY t, id) AS burst FROM apart
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY {key}, burst, file, teller ORDER BY id) AS telling FROM bursts
)
SELECT {columns} FROM numbered GROUP BY {key}, burst, telling
