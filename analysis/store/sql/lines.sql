-- Whole lines as one column of text: JSON has no raw control characters, so the delimiter never occurs.
-- With a buffer under twice the line size, DuckDB can drop a long last line without a word.
read_csv($paths, columns = {{'text': 'VARCHAR'}}, header = false, auto_detect = false,
         delim = chr(1), quote = '', escape = '', strict_mode = true, compression = 'none',
         hive_partitioning = false, max_line_size = {line_size}, buffer_size = 2 * {line_size} + 1024)
