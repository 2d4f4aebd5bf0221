"""From a site's pages to a wrapper: which pages to read, the methods, and how well they do."""
