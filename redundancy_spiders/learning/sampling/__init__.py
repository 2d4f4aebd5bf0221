"""Choosing which of a site's pages to read, and telling those with records from the rest."""
