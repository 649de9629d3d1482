"""The practice arena: a small Minecraft 1.16.5 server on loopback."""
