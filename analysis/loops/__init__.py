"""What went round in circles: loops, stalls and death chains."""
