"""Where a site's pages come from, and how the pages of a list lead to each other."""
