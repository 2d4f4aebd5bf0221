"""Merging the feeds of several sites into one row per entity."""
