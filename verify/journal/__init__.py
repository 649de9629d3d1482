"""What the checks work out from a journal: damage, the track, the inventory and the fight."""
