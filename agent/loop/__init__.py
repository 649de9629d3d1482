"""What every strategy shares: the options, the session and its steps."""
