-- The roles that are called to choose the steps: most of their calls are on a step's own line.
SELECT calls.actor, role
FROM model_calls AS calls LEFT JOIN steps USING (file, line)
WHERE role IS DISTINCT FROM 'controller'
GROUP BY ALL
HAVING count(n) * 2 > count(*)
