"""What is known of an attribute, and how a text compares with it."""
