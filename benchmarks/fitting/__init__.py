"""Fitting the learner's weights to labelled sites."""
