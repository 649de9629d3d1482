-- What else the journal logs around one hole in the telemetry.
WITH signs AS (
    SELECT first_t AS t FROM ticks WHERE actor = $actor
    UNION ALL SELECT t FROM steps WHERE actor = $actor
    UNION ALL SELECT t FROM results WHERE actor = $actor
), breaks AS (
    SELECT t FROM recordings UNION ALL SELECT t FROM deaths
    UNION ALL SELECT t FROM marks WHERE kind IN ('start', 'stop', 'capture_failure', 'server')
)
SELECT EXISTS (FROM signs WHERE t BETWEEN $start + 1.2 AND $stop - 1.2) AS alive,
       EXISTS (FROM breaks WHERE t BETWEEN greatest($start - 2, $began) AND least($stop + 2, $ended - 2)) AS interrupted,
       (SELECT count(DISTINCT dimension) > 1 FROM samples WHERE actor = $actor AND t BETWEEN $start - 2 AND $stop + 2) AS loading
