"""Deaths, and the items that they scatter."""
