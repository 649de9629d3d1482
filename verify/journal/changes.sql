-- The changes of inventory that need explaining. A few common blocks do not, and are most of a long run's changes.
SELECT actor, since, t, file, line, source, earlier_source, tools, gained, lost
FROM inventories
WHERE cardinality(lost) > 0 OR list_max(map_values(gained)) > $few OR NOT list_has_all($common::VARCHAR[], map_keys(gained))
ORDER BY t, file, line
