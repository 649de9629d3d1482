"""Running one untrusted program in a Node process of its own."""
