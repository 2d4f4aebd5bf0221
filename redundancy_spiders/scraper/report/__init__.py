"""Showing what was learned: in the terminal, and as a page to look at."""
