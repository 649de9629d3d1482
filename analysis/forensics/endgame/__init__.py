"""The search for the stronghold, and the fight."""
