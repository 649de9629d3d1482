WITH wanted AS (SELECT unnest(from_json($steps, '["BIGINT"]')) AS index)
SELECT n - 1 AS index, action, left(arguments, 200) AS arguments, left(description, 200) AS description,
       left(outcome, 200) AS outcome, ok, stage, dimension, session, file, line, result_line,
       map_keys(gained) || map_keys(lost) AS items
FROM steps SEMI JOIN wanted ON n - 1 = wanted.index
WHERE actor = $actor
