"""The team strategy: agents that each write JavaScript programs for a bot of their own."""
