"""Putting a wrapper right: from the user's answers, or after a site's redesign."""
