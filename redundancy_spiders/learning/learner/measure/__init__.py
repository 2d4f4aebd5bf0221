"""Measure: the features of a candidate."""
