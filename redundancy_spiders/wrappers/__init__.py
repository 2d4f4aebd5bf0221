"""Wrappers: rules, text steps, candidate rules, applying them, and the file format."""
