-- Most samples repeat an inventory, and DuckDB is slow to make a map, so each distinct one is read once.
WITH logged AS MATERIALIZED (FROM ({logged}) WHERE {wanted}),
inventories AS (SELECT inventory, as_items(inventory) AS items FROM (SELECT DISTINCT inventory FROM logged))
SELECT logged.* REPLACE (items AS inventory) FROM logged LEFT JOIN inventories USING (inventory) ORDER BY id
