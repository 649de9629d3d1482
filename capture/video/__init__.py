"""A run's video: its files, its segments and its frames."""
