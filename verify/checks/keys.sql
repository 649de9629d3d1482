-- Options logged as descriptions alone hide their keys, so the run itself has to show which key goes with
-- which wording. A key is wrong if it shares no word with the chosen wording and the rest of the run
-- contradicts the pair, or if it names another place than the wording, unlike all the others of its kind.
WITH worded AS (
    SELECT file, line, t, stage, action, family, description, offered, choice,
           regexp_replace(description, '-?[0-9.]+', '', 'g') AS wording,
           regexp_extract(action, '-?\d+, ?-?\d+, ?-?\d+') AS place
    FROM steps WHERE choice <> action AND description IS NOT NULL
), counted AS (
    SELECT *, place <> '' AND contains(description, place) AS same_place,
           list_filter(regexp_extract_all(lower(family), '[a-z]{3,}'), lambda word: word NOT IN ('the', 'for')) AS words,
           count(*) OVER (PARTITION BY family, wording) AS pairs,
           count(*) OVER (PARTITION BY family) AS uses,
           count(DISTINCT wording) OVER (PARTITION BY family) AS wordings,
           count(*) OVER alike AS alike, count(DISTINCT family) OVER alike AS families,
           sum(same_place::INTEGER) OVER (PARTITION BY family, wording) AS same_places
    FROM worded WINDOW alike AS (PARTITION BY stage, wording)
), strangers AS (
    SELECT *, pairs = 1 AND NOT list_bool_or([false] || [contains(lower(description), word[:3]) FOR word IN words]) AS strange
    FROM counted WHERE pairs = 1 OR NOT same_place
)
SELECT file, line, t, true AS certain, format('Chose "{}" but took "{}"', description[:80], action[:80]) AS message
FROM strangers
WHERE strange AND (
          alike >= 2 AND families = 2
          OR uses >= 3 AND wordings = 2
          OR len(words) > 0 AND list_bool_or([
              list_bool_and([contains(lower(option.description), word) FOR word IN words])
              FOR option IN offered IF option.key <> choice]))
   OR place <> '' AND NOT same_place AND pairs >= 2 AND same_places = pairs - 1
