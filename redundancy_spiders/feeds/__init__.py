"""Where items end up: files that are never left half written, and the SQL `store`."""
