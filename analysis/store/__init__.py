"""Journals streamed into DuckDB tables."""
