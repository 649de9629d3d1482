"""The server's side of a run: its save, its settings and its logs."""
