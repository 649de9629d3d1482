"""Ladder agents: tiers, intentions and escalations to the model."""
