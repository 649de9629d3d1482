-- Whole lines as one column of text: JSON has no raw control characters, so the delimiter never occurs.
-- DuckDB needs a buffer that is a multiple of the line size, or it fails or drops a long last line.
read_csv($paths, columns = {{'text': 'VARCHAR'}}, header = false, auto_detect = false,
         delim = chr(1), quote = '', escape = '', strict_mode = true, compression = 'none', hive_partitioning = false,
         max_line_size = {line_size}, buffer_size = {line_size}, parallel = {parallel})
