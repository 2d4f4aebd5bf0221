"""The one object behind every front: it learns, previews, changes, saves and crawls."""
