"""Policies: which checks run, under which limits, and the rules that a user adds."""
