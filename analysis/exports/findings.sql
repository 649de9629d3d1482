SELECT $run AS run, unnest(from_json($findings, '[{
    "kind": "VARCHAR", "actor": "VARCHAR", "file": "VARCHAR", "first_line": "BIGINT", "last_line": "BIGINT",
    "start_s": "DOUBLE", "seconds": "DOUBLE", "message": "VARCHAR"}]'), recursive := true)
