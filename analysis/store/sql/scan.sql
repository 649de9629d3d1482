-- The one pass over the journal. Rows keep the files' order, so a row's id gives its line.
CREATE OR REPLACE TABLE scan AS
WITH lines AS (
    SELECT file_index::INTEGER AS source, text
    FROM {lines}), parsed AS (
    SELECT *, {file} AS file, try(json_transform(text, {structure})) AS parsed FROM lines
), typed AS (
    SELECT *, {head} FROM parsed
), stamped AS (
    -- From a little before 1970 to the year 2500.
    SELECT * REPLACE (CASE WHEN us BETWEEN -1e14::BIGINT AND 1.7e16::BIGINT THEN us END AS us) FROM typed
), shaped AS (
    SELECT *, CASE
        WHEN parsed IS NULL OR NOT prefix(text, '{{') AND NOT regexp_matches(text, '^\s*[{{\[]') THEN CASE
            WHEN text IS NULL OR regexp_full_match(text, '\s*') THEN {blank}
            WHEN json_valid(text) THEN {not_record}
            ELSE {not_json} END
        WHEN strlen(text) > 2 * {depth} AND nests_past(text, {depth}) THEN {too_deep}
        WHEN {untimed} THEN {no_time}
        ELSE {shape} END::SMALLINT AS shape
    FROM stamped
)
SELECT source, shape, us, hash(text) AS digest, coalesce(strlen(text), 0)::INTEGER AS bytes,
       -- A closing chr(1) marks a line that may parse once it is cleaned: half an emoji, or a byte-order mark.
       CASE WHEN shape > 0 THEN {note} WHEN shape = 0 THEN type
            ELSE left(text, 200) || if(regexp_matches(text, '\\u[dD][89a-fA-F]|^\x{{feff}}'), chr(1), '') END AS note
       {columns}
FROM shaped
