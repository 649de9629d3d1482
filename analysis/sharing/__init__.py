"""What reports and exports leave out, so that they are safe to share."""
