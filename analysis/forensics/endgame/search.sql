-- Throws and portals as logged, and as agents tell of them.
WITH told AS (
    SELECT actor, t + coalesce(seconds, 0) AS t, file, line, unnest(string_split(output, chr(10))) AS text
    FROM programs WHERE regexp_matches(output, '(?i)eye|portal')
    UNION ALL
    SELECT coalesce(speaker, actor), t, file, line, text FROM chat WHERE channel IS DISTINCT FROM 'server'
),
found AS (
    SELECT kind, actor, t, file, line, x, z, (data -> 'towards')::VARCHAR AS text
    FROM marks WHERE kind IN ('eye_throw', 'portal_found')
    UNION ALL
    SELECT 'end_portal', actor, t, file, line, x, z, NULL FROM milestones WHERE name ILIKE 'end_portal%'
    UNION ALL
    SELECT 'told_throw', actor, t, file, line, NULL, NULL, text FROM told
    WHERE regexp_matches(text, '(?i)\beye\b.*\d *[)\]].*(towards?|\bto\b|->).*\d *[)\]]')
    UNION ALL
    SELECT 'told_portal', actor, t, file, line, NULL, NULL, text FROM told
    WHERE regexp_matches(text, '(?i)(\bend[ _]portal|portal room)') AND regexp_matches(text, '(?i)\b(found|lit)\b')
      AND NOT regexp_matches(text, '(?i)\b(not?|if|once|when)\b|\?')
)
SELECT * FROM found WHERE t IS NOT NULL ORDER BY t, file, line, text
