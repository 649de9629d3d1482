-- Each record whose time changes: moved on by `shift`, or, if its stamp is a stray, held at `held`.
CREATE TABLE repairs AS
WITH spans AS (
    SELECT unnest(from_json($spans, '[{"first": "BIGINT", "stop": "BIGINT", "shift": "BIGINT", "held": "BIGINT"}]'),
                  recursive := true)
), places AS (
    SELECT unnest(range(first, stop)) AS place, shift, held FROM spans
)
SELECT id, any_value(us) AS logged, max(shift) AS shift, coalesce(max(held), any_value(us)) + max(shift) AS repaired
FROM places JOIN track USING (place) GROUP BY id
