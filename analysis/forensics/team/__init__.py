"""Several agents on one server."""
