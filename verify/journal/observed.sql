-- What each decision saw. It is stamped after the model's reply, so it was seen `deciding_s` earlier,
-- though not before the last action had ended.
WITH parsed AS (
    SELECT actor, session, n, step, file, line, t AS decided_t, deciding_s, t + seconds AS ended_t,
           try(json_extract_string(seen, ['$.position', '$.dimension', '$.inventory', '$.battle.health',
                                          '$.battle.phase', '$.steps', '$.recent[#-1].step'])) AS found
    FROM steps WHERE seen IS NOT NULL
)
SELECT actor, session, n, step, file, line, decided_t,
       least(greatest(decided_t - coalesce(deciding_s, 0),
                      lag(ended_t) OVER (PARTITION BY actor ORDER BY n) + 1e-6), decided_t) AS t,
       as_number(place[1]) AS x, as_number(place[2]) AS y, as_number(place[3]) AS z,
       as_dimension(found[2]) AS dimension, as_items(found[3]) AS inventory,
       as_number(found[4]) AS dragon_health, try_cast(found[5] AS BIGINT) AS dragon_phase,
       try_cast(found[6] AS INTEGER) AS taken, try_cast(found[7] AS INTEGER) AS remembered
FROM (SELECT *, as_position(found[1]) AS place FROM parsed)
