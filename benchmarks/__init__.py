"""Speed and memory, as ratios within one run. `python dev.py bench` runs it all."""
