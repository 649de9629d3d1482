-- One row for each actor, and one with `whole` for them all.
WITH lines AS (
    SELECT actor, trim(unnest(string_split(code, chr(10))), ' ' || chr(9) || chr(13)) AS text FROM programs
),
written AS (
    SELECT grouping(actor) = 1 AS whole, actor, count(*) AS lines, count(DISTINCT text) AS distinct_lines
    FROM lines
    WHERE text <> ''
    GROUP BY ROLLUP (actor)
),
ran AS (
    SELECT
        grouping(actor) = 1 AS whole, actor, count(*) AS programs,
        count(*) FILTER (timed_out OR error <> '') AS failed,
        count(*) FILTER (timed_out) AS timed_out,
        count(seconds) > 0 AS has_durations
    FROM programs
    GROUP BY ROLLUP (actor)
)
SELECT ran.*, nullif(lines, 0) AS lines, nullif(distinct_lines, 0) AS distinct_lines
FROM ran LEFT JOIN written ON ran.whole = written.whole AND ran.actor IS NOT DISTINCT FROM written.actor
ORDER BY ran.whole, ran.actor
