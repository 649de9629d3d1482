"""Charts of a run, in one colour-blind-safe style."""
