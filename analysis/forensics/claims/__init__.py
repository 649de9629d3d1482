"""What agents announce, against what they hold."""
