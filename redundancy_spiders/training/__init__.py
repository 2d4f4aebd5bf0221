"""Everything around a method: sampling sites, finding their detail pages, finishing wrappers."""
