"""What the picture shows, set against what the journal says."""
