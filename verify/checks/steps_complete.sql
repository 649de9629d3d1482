-- Missing, repeated, unanswered and overlapping steps.
WITH ordered AS (
    SELECT actor, file, line, t, session, step::HUGEINT AS step,
           lag({step: step, t: t, file: file, line: line, session: session, ok: ok, result_line: result_line})
               OVER (PARTITION BY actor ORDER BY n) AS before
    FROM steps WHERE step IS NOT NULL
), odd AS (
    SELECT * FROM ordered
    WHERE step <> before.step + 1::HUGEINT OR before.result_line IS NULL OR before.result_line > line
), upsets AS (
    SELECT actor, t, kind = 'torn_line' AS torn FROM marks
    WHERE kind IN ('stop', 'recovery', 'torn_line') OR kind = 'error' AND name IS DISTINCT FROM 'plan_error'
    UNION ALL SELECT actor, t, false FROM deaths
), weighed AS (
    SELECT odd.*, count(upsets.t) AS upsets, count(*) FILTER (torn) AS torn
    FROM odd LEFT JOIN upsets ON (upsets.actor = odd.actor OR torn) AND upsets.t BETWEEN odd.before.t AND odd.t
    GROUP BY ALL
), opening AS (
    SELECT actor, arg_min(value, line) AS taken FROM marks WHERE kind = 'start' GROUP BY actor
), answered AS (
    SELECT file, line FROM steps WHERE step IS NOT NULL
    UNION ALL SELECT file, line FROM results WHERE step IS NOT NULL
)
SELECT file, line, t, coalesce(before.t, '-inf'::DOUBLE) AS since,
       CASE WHEN before IS NULL THEN
                CASE WHEN step > taken + 1 THEN format('The steps begin at {}', step) END
            WHEN session <> before.session THEN
                CASE WHEN step - before.step > 1 + torn THEN format('Step {} follows step {}', step, before.step) END
            WHEN step = before.step AND upsets = 0 THEN format('Step {} is repeated', step)
            WHEN step - before.step NOT BETWEEN 0 AND 1 + upsets THEN format('Step {} follows step {}', step, before.step)
            WHEN before.ok AND file = before.file AND before.result_line > line
                THEN format('Step {} begins before step {} ends', step, before.step)
       END AS message
FROM weighed LEFT JOIN opening USING (actor) WHERE message IS NOT NULL
UNION ALL
-- Its damaged result would lie after it, so the fault is dated at the next step.
SELECT before.file, before.line, t, before.t, format('Step {} has no result', before.step)
FROM weighed
WHERE before.result_line IS NULL AND session = before.session AND upsets = 0 AND EXISTS (FROM results)
UNION ALL
SELECT file, line, t, t - 600, format('A result answers no open decision (step {})', step)
FROM results ANTI JOIN (SELECT file, result_line AS line FROM steps) USING (file, line) WHERE step IS NOT NULL
UNION ALL
SELECT strays.file, strays.line, t, NULL, format('A {} repeats line {}', type, first_line)
FROM strays JOIN answered ON answered.file = first_file AND answered.line = first_line
