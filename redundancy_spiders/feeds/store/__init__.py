"""The SQL store: each record's row, its history, and the copies of its page."""
