"""A module for each kind of file. `tables/reading.py` tells which one a file needs."""
