-- An observation may say how many steps were taken, and which was the last. Each stays a fixed distance
-- from the step's own number, unless steps were renumbered.
WITH offsets AS (
    SELECT actor, session, n, file, line, decided_t AS t, taken,
           step::HUGEINT - taken AS ahead, step::HUGEINT - remembered AS behind
    FROM observed WHERE step IS NOT NULL
), compared AS (
    SELECT *, lag(ahead) OVER turn AS was_ahead, lag(t) OVER turn AS since,
           behind <> lag(behind) OVER turn AND behind = lead(behind) OVER turn
               AND lag(behind) OVER turn = lag(behind, 2) OVER turn AS forgot
    FROM offsets WINDOW turn AS (PARTITION BY actor, session ORDER BY n)
), opening AS (
    SELECT actor, arg_min(value, line) AS began FROM marks WHERE kind = 'start' GROUP BY actor
)
SELECT file, line, t, coalesce(since, '-inf'::DOUBLE) AS since,
       CASE WHEN n = 1 THEN format('The first decision had already seen {} step(s)', taken)
            ELSE 'The step numbers and the agent''s own count part here' END AS message
FROM compared LEFT JOIN opening USING (actor)
WHERE ahead <> was_ahead OR forgot OR n = 1 AND taken > began
