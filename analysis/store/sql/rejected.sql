SELECT {common},
       CASE WHEN prefix(note, chr(26) || 'longer') OR prefix(note, chr(26) || 'the compressed') THEN note[2:]
            WHEN shape = {no_time} THEN 'no valid time'
            WHEN shape = {too_deep} THEN 'nested over {depth} deep'
            WHEN shape = {not_record} THEN 'not a JSON object'
            WHEN contains(note, chr(0)) THEN 'not JSON: NUL bytes'
            WHEN regexp_matches(note, '^(<{{7}}|={{7}}|>{{7}}|\|{{7}})') THEN 'not JSON: merge-conflict marker'
            WHEN contains(note, chr(26)) THEN 'not JSON: bytes that are not UTF-8'
            ELSE 'not JSON' END AS reason,
       rtrim(note, chr(1)) AS text
FROM (SELECT rowid, * EXCLUDE (us),
             last_value(CASE WHEN shape >= 0 THEN us END IGNORE NULLS) OVER (ROWS UNBOUNDED PRECEDING) AS us
      FROM scan) AS scan
WHERE shape IN ({not_json}, {not_record}, {no_time}, {too_deep})
