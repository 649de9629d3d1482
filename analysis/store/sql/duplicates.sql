SELECT {common}, note AS type, first_file, first_line
FROM scan JOIN repeats ON repeats.id = scan.rowid
JOIN (SELECT rowid AS first_id, {file} AS first_file, {line} AS first_line, us FROM scan) AS firsts USING (first_id)
