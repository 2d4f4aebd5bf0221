"""The short cut for common spellings gives what the full reading does."""

from itertools import product

import pytest

from redundancy_spiders.values.conversion import as_declared, as_guessed
from redundancy_spiders.values.plain import plain_value
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import read

WHOLES = "0 7 10 007 100 1999 2200 1,234 1,000,050 12,34 0,123 99999999999 123456789012345678"
FRACTIONS = ["", ".0", ".5", ".00", ".05", ".10", ".75", ".234", ",5"]
NUMBERS = ["".join(parts) for parts in product(["", "$", "€", "£", "-"], WHOLES.split(), FRACTIONS)]
DATES = ["2021-09-16", "2024-02-29", "2023-02-29", "2021-13-01", "1000-01-01", "0999-01-01"]
NOTATIONS = [
    Notation(decimal=mark, places=places, day_first=bool(places))
    for mark, places in product([None, ".", ","], [None, 1, 2])
]


@pytest.mark.parametrize("kind", ["number", "money", "year", "date"])
def test_it_agrees_with_the_full_reading(kind):
    cases = product([*NUMBERS, *DATES], NOTATIONS)
    taken = {case: value for case in cases if (value := plain_value(kind, *case))}
    assert taken
    for ((text, notation), value), convert in product(taken.items(), [as_guessed, as_declared]):
        whole = convert(read(kind, text, notation), kind, text, notation)
        assert repr(value) == repr(whole), (text, notation)
