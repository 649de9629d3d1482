SELECT
    text, t, file, line, regexp_extract(text, '^\S+') AS actor, regexp_extract(text, '\[(.*)\]$', 1) AS title
FROM chat
WHERE channel = 'server' AND t IS NOT NULL
  AND regexp_matches(text, '^\S+ has (made the advancement|reached the goal|completed the challenge) \[.*\]$')
  AND NOT EXISTS (FROM marks WHERE kind = 'command' AND marks.text ILIKE '%revoke%')
ORDER BY t, file, line
