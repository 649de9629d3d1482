"""The checks. Every `Check` and `Witness` in a module here is found, and policies select them by group."""
