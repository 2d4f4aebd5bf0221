"""Scoring feeds against true values, and comparing methods on a data set."""
