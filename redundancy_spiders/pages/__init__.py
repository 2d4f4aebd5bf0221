"""Parsed pages: their text nodes, paths and templates."""
