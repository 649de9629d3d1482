"""The programs that coding agents write."""
