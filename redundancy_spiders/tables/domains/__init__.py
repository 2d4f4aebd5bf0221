"""What is known about a kind of entity: attributes, seeds, value lists and site profiles."""
