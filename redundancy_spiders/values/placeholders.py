"""What sites print where they have no value."""

PLACEHOLDERS = frozenset({"unknown", "n/a", "none", "null", "tba", "tbd", "not available"})
