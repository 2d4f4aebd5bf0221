"""Candidate rules: the XPaths that might read a text node on every page of its site."""
