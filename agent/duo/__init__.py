"""A planner in the background, and a controller that picks each action."""
