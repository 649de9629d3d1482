"""Pages about one run or many, rendered from plain data."""
