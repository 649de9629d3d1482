-- A quantile is the value at index floor(n × p) of the sorted latencies, counting from 0.
WITH sorted AS (
    SELECT role, model, grouping(model) = 1 AS whole_role, list_sort(list(latency_s)) AS latencies
    FROM model_calls
    WHERE latency_s IS NOT NULL
    GROUP BY GROUPING SETS ((role, model), (role))
)
SELECT
    role, model, whole_role,
    list_sum(latencies) AS total_s,
    latencies[len(latencies) // 2 + 1] AS median_s,
    latencies[len(latencies) * 95 // 100 + 1] AS p95_s,
    latencies[-1] AS max_s
FROM sorted
