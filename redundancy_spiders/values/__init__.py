"""Values: their types, their spellings, and how alike two are."""
