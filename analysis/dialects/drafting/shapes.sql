-- A record for each combination of keys, type and number of nested objects.
SELECT min(json::VARCHAR) AS text
FROM read_ndjson_objects($path, ignore_errors = true, maximum_object_size = $longest, hive_partitioning = false)
WHERE strlen(json) < 100000
GROUP BY hash(json_keys(json)), hash(json_extract_string(json, ['type', 'event', 'kind', 'tier'])),
         least(strlen(json) - strlen(replace(json, '{', '')), 8)
ORDER BY count(*) DESC, text
LIMIT 1000
