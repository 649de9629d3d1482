-- Time between one action's end and the next request, when the agent was neither acting nor deciding.
SELECT *
FROM (SELECT actor, n, file, line, t, t - coalesce(deciding_s, 0) AS stop, session = lag(session) OVER turn AS same,
             lag(t + seconds) OVER turn AS start, lag(result_line) OVER turn AS first_line
      FROM steps WINDOW turn AS (PARTITION BY actor ORDER BY n))
WHERE same AND stop - start > $limit
