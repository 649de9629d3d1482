"""Guessing a dialect from the fields of an unknown journal."""
