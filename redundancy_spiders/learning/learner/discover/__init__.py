"""Discovery: the columns that a person would keep, where nobody has said which."""
