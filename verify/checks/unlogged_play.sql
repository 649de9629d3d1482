-- Pauses in which the player went on playing. A boat drifts, an item is picked up and a camera settles by
-- themselves, so it takes two such signs.
WITH pauses AS ({pauses}),
unawaited AS (
    -- The agent waits for a plan if the pause ends as the reply comes.
    FROM pauses WHERE NOT EXISTS (
        FROM model_calls AS calls
        WHERE calls.actor = pauses.actor AND calls.line <> pauses.line AND calls.background IS NOT true
          AND calls.t BETWEEN pauses.start AND pauses.t)
), played AS (
    SELECT unawaited.*,
           coalesce(sqrt((seen.x - before.x) ** 2 + (seen.z - before.z) ** 2) > 3, false)::INTEGER
           + coalesce(cardinality(items_over(seen.inventory, before.inventory))
                      + cardinality(items_over(before.inventory, seen.inventory)) > 0, false)::INTEGER AS signs
    FROM unawaited JOIN observed AS seen USING (actor, n)
    JOIN steps AS before ON before.actor = unawaited.actor AND before.n = unawaited.n - 1
    WHERE signs > 0
), routine AS (
    SELECT file, line FROM samples UNION ALL SELECT file, line FROM turns
    UNION ALL SELECT file, line FROM model_calls WHERE background
    UNION ALL SELECT file, line FROM marks WHERE kind IN ('model_request', 'plan', 'plan_discarded', 'screen', 'heartbeat')
), planning AS (
    SELECT t FROM model_calls WHERE background
), excused AS (
    -- Any other record, such as a reflex, an error or a death, says why the player moved.
    SELECT played.file, played.line
    FROM played JOIN (FROM events ANTI JOIN routine USING (file, line)) AS other
      ON other.file = played.file AND other.line > played.first_line AND other.line < played.line
    WHERE NOT EXISTS (FROM planning WHERE planning.t BETWEEN other.t - 0.05 AND other.t)
)
SELECT file, line, t, start - 1 AS since,
       format('The player played on for {{:.1f}} s with no decision logged', stop - start) AS message
FROM played ANTI JOIN excused USING (file, line)
WHERE signs = 2 OR 5 <= (
    SELECT count(*) FROM turns
    WHERE source = 'control' AND turns.actor = played.actor AND turns.t BETWEEN played.start + 0.1 AND played.stop)
