SELECT {common}, fault.kind, {type} AS type, fault.us / 1e6 AS seconds
FROM scan JOIN (SELECT unnest(from_json({faults}, '[{{"id": "BIGINT", "kind": "VARCHAR", "us": "BIGINT"}}]')) AS fault)
ON fault.id = scan.rowid
