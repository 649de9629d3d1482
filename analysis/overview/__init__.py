"""A whole run, or one step of it, at a glance."""
