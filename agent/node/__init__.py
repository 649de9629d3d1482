"""Node and the pinned npm packages, installed on first use."""
