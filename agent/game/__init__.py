"""Game access: one JavaScript facade over Mineflayer, and its Python side."""
