"""The record finders that the DeepEL paper compares itself with.

They name no field, so they make no wrapper and `--method` does not offer them.
"""
