"""Dialects: data that maps one agent's files onto the tables."""
