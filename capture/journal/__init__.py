"""The journal writer: the files of a run folder, from the frozen configuration to the seal."""
