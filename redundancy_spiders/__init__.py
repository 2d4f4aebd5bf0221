"""Turn websites into tables without hand-written selectors."""
