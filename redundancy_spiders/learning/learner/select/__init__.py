"""Select: one column for each attribute, or none, as a wrapper's field."""
