-- Readers for the shapes in which agents log the same thing. Each takes text and gives null for nonsense.

CREATE MACRO as_iso(v) AS
    epoch_us(coalesce(try_cast(v AS TIMESTAMPTZ), try_cast(replace(v, ',', '.') AS TIMESTAMPTZ)));

-- Since 1973, epoch times in seconds, milliseconds, microseconds and nanoseconds do not overlap.
CREATE MACRO as_epoch(n) AS try_cast(
    n * CASE WHEN n < 1e11 THEN 1e6 WHEN n < 1e14 THEN 1e3 WHEN n < 1e17 THEN 1 ELSE 1e-3 END AS BIGINT);

CREATE MACRO as_time(v) AS coalesce(as_epoch(try_cast(v AS DOUBLE)), as_iso(v));

CREATE MACRO as_ok(v) AS coalesce(try_cast(v AS BOOLEAN),
    CASE WHEN regexp_matches(v, '(?i)^(ok|succe|done|complete|pass)') THEN true
         WHEN regexp_matches(v, '(?i)^(fail|err|time[d_ ]*out|blocked|abort|cancel|stuck|exception|refused)') THEN false END);

CREATE MACRO as_number(v) AS CASE WHEN isfinite(try_cast(v AS DOUBLE)) THEN try_cast(v AS DOUBLE) END;

-- {"x": 1, "y": 2, "z": 3}, [1, 2, 3] or "(1, 2, 3)". Agents log [0, 0, 0] when they do not know.
CREATE MACRO as_position(v) AS
    CASE WHEN v = '[0,0,0]' THEN NULL
         WHEN prefix(v, '{') THEN try(json_extract_string(v, ['x', 'y', 'z']))
         ELSE regexp_extract_all(v, '-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?') END;

CREATE MACRO as_dimension(v) AS
    CASE WHEN v IN ('overworld', 'the_nether', 'the_end') THEN v
         WHEN v ILIKE '%nether' OR v = '-1' THEN 'the_nether'
         WHEN regexp_matches(v, '(?i)(^|[:_ ])end$') OR v = '1' THEN 'the_end'
         WHEN v ILIKE '%overworld' OR v = '0' THEN 'overworld'
         ELSE v END;

CREATE MACRO sum_stacks(stacks) AS map_from_entries([
    (item, list_sum([s.count FOR s IN stacks IF s.name = item])::BIGINT)
    FOR item IN list_sort(list_distinct([s.name FOR s IN stacks]))]);

-- {"dirt": 3}, or stacks such as [{"name": "dirt", "count": 3}], where a name may repeat.
CREATE MACRO as_items(v) AS try(
    CASE WHEN prefix(v, '[') THEN sum_stacks([
             {name: coalesce(s ->> 'name', s ->> 'item', s ->> 'id', s ->> 'type', s ->> 0,
                             CASE WHEN json_type(s) = 'VARCHAR' THEN s ->> '$' END),
              count: coalesce(try_cast(coalesce(s ->> 'count', s ->> 'quantity', s ->> 'qty', s ->> 1) AS BIGINT), 1)}
             FOR s IN json_extract(replace(v, '"minecraft:', '"'), '$[*]')])
         ELSE json_transform(replace(v, '"minecraft:', '"'), '"MAP(VARCHAR, BIGINT)"') END);

-- A list of keys, a list of objects, or an object from key to description.
CREATE MACRO as_options(v) AS try(
    CASE WHEN prefix(v, '{') THEN [
             {key: e.key, description: e.value, probability: NULL::DOUBLE}
             FOR e IN map_entries(json_transform(v, '"MAP(VARCHAR, VARCHAR)"'))]
         WHEN prefix(v, '[') THEN [
             {key: coalesce(o ->> 'key', o ->> 'value', o ->> 'action', o ->> 'name', o ->> '$'),
              description: o ->> 'description',
              probability: try_cast(o ->> 'probability' AS DOUBLE)}
             FOR o IN json_extract(v, '$[*]')] END);

CREATE MACRO with_probabilities(options, v) AS [
    {key: o.key, description: o.description,
     probability: coalesce(try_cast(try(json_extract_string(v, '$.*')[list_position(json_keys(v), o.key)]) AS DOUBLE),
                           o.probability)}
    FOR o IN options];

CREATE MACRO as_json(v) AS coalesce(try_cast(v AS JSON), to_json(v));

-- A count below zero is nonsense, and stands for none.
CREATE MACRO items_over(more, less) AS map_from_entries([
    (e.key, e.value - greatest(less[e.key], 0))
    FOR e IN map_entries(more) IF e.value > greatest(less[e.key], 0)]);

-- Whether this many brackets open in a row, once strings and childless values are taken out.
CREATE MACRO nests_past(v, depth) AS contains(
    replace(translate(regexp_replace(v, '"(?:[^"\\]|\\.)*"|[^"\[\]{}]+', '', 'g'), '{}', '[]'), '[]', ''), repeat('[', depth));
