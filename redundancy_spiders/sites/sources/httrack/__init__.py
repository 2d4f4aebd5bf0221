"""Mirrors made by HTTrack, read back into the responses that it was given."""
