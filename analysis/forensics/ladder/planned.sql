-- For each block, the last step before it that no model chose.
WITH by_plan AS (
    SELECT actor, file, line FROM steps
    WHERE model IS NULL OR model NOT IN (SELECT model FROM model_calls WHERE model IS NOT NULL)
)
SELECT blocks.file, blocks.line, by_plan.line AS plan_line
FROM (SELECT actor, file, line FROM marks WHERE kind = 'blocked') AS blocks
ASOF JOIN by_plan ON blocks.actor = by_plan.actor AND blocks.file = by_plan.file AND blocks.line > by_plan.line
