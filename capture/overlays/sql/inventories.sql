-- What the actor held: as sampled, and at the end of each step.
SELECT t, line, inventory FROM samples WHERE actor = $actor AND inventory IS NOT NULL
UNION ALL
SELECT t + coalesce(seconds, 0), coalesce(result_line, line), inventory
FROM steps WHERE actor = $actor AND inventory IS NOT NULL
