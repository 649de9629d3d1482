"""Recording what a bot sees, with frame times on the journal's clock."""
