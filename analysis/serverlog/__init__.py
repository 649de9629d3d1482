"""Minecraft server logs: their lines, messages and commands, and what they show of assistance."""
