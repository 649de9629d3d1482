-- Lines that are copies, not new events. With a fine wall clock, equal lines are always copies. With a coarse
-- or a relative one, equal lines can be honest, so they count only in another file or in a replayed stretch:
-- one that goes back in time and holds nothing new until it has caught up. A relative clock that goes back to
-- its very start in the same file has restarted, however alike the two sessions are.
CREATE TABLE repeats AS
WITH records AS NOT MATERIALIZED (
    SELECT rowid AS id, source, {stream} AS stream, {actor} AS actor, us, digest
    FROM scan WHERE shape >= 0 AND us IS NOT NULL AND list_contains($sources, source)
), originals AS (
    SELECT digest, us, actor, min(id) AS first_id, min(source) AS first_source
    FROM records GROUP BY ALL HAVING count(*) > 1
), copies AS (
    SELECT id, first_id, source <> first_source AS elsewhere
    FROM records JOIN originals USING (digest, us, actor) WHERE id > first_id
), stepped AS (
    SELECT id, stream, actor, us, lag(us) OVER lane AS before,
           NOT $absolute AND us <= first(us) OVER lane AND source = lag(source) OVER lane AS anew
    FROM records WHERE NOT $fine WINDOW lane AS (PARTITION BY stream, actor ORDER BY id)
), stretches AS (
    SELECT id, us, last_value(CASE WHEN us < before THEN {{id: id, mark: before, anew: anew}} END IGNORE NULLS)
                   OVER (PARTITION BY stream, actor ORDER BY id) AS stretch
    FROM stepped
), replayed AS (
    SELECT id FROM stretches LEFT JOIN copies USING (id) WHERE us <= stretch.mark AND NOT stretch.anew
    QUALIFY bool_and(first_id IS NOT NULL OR us = stretch.mark AND $absolute) OVER (PARTITION BY stretch.id)
)
SELECT id, first_id FROM copies WHERE $fine OR $absolute AND elsewhere OR id IN (FROM replayed)
