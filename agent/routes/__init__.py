"""Routes through a known world, as data."""
