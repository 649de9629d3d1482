"""What is published of a run, with its verdict and its video."""
