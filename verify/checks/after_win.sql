-- Decisions after the win. If the win came between two actions, a request that was already out is answered
-- and logged afterwards.
SELECT file, line, t, action
FROM (SELECT file, line, t, action, deciding_s, lag(t + seconds) OVER (ORDER BY n) AS free_t
      FROM steps WHERE actor IS NOT DISTINCT FROM $actor)
WHERE (t > $t OR file = $file AND line > $line)
  AND NOT coalesce(free_t < $t AND t - deciding_s BETWEEN free_t - 0.05 AND $t, false)
ORDER BY t, line
