"""Reading CSV and its kin."""

LONGEST_CELL = 10_000_000
SEPARATORS = ",;\t|"
