"""Where each agent was and what it held."""
