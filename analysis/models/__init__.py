"""When a model stepped in, and at what cost."""
