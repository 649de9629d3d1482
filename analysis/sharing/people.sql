-- Everyone whom the journal names as a player, beside its actors.
WITH named AS (
    SELECT speaker AS name FROM chat
    UNION SELECT regexp_extract(text, '^(\w{3,16}) (?:joined|left) the game', 1) FROM chat
    UNION SELECT regexp_extract(text, '^<(\w{3,16})> ', 1) FROM chat
    UNION SELECT name FROM marks WHERE kind = 'command'
    UNION SELECT actor FROM marks
    UNION SELECT actor FROM deaths
    UNION SELECT regexp_extract(message, '^(\w{3,16}) (?:was|fell|died|drowned|blew|burned|tried|hit|went) ', 1) FROM deaths
    UNION SELECT actor FROM milestones
    UNION SELECT hit_by FROM dragon
)
SELECT name FROM named WHERE length(name) BETWEEN 1 AND 64 ORDER BY name
