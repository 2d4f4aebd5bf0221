"""Pages that a browser draws, and lists whose button it presses. Playwright is an extra."""
