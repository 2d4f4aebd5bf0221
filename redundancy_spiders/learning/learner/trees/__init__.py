"""Scopes as trees, and the routes by which a rule can reach their nodes."""
