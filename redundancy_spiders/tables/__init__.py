"""Reading tables, however they were saved: seeds, feeds and queries."""
