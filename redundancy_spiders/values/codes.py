"""ISBNs, phone numbers and URLs. They stay text, so a leading zero survives."""

import re
from collections.abc import Iterator

from redundancy_spiders.values.reading import Notation, Reading

_ISBN = re.compile(r"(?<![0-9])(?:97[89](?:[- ]?[0-9]){10}|[0-9](?:-?[0-9]){8}-?[0-9Xx])(?![0-9])")
_PHONE = re.compile(
    r"(?<![\w+])(?:\+[0-9]{1,3}[ .-]?)?(?:\([0-9]{1,5}\) ?|[0-9]{1,5}[ .-])"
    r"(?:[0-9][ .-]?){5,10}[0-9](?!\d)"
)
_URL = re.compile(r"https?://[^\s<>\"]+")
_LEAST_PHONE_DIGITS = 9


def find_isbns(text: str, notation: Notation) -> Iterator[Reading]:
    """ISBNs with a right check digit. Both forms of one ISBN have the same magnitude."""
    for match in _ISBN.finditer(text):
        code = re.sub(r"[- ]", "", match[0]).upper()
        digits = [10 if digit == "X" else int(digit) for digit in code]
        if _is_isbn_10(digits):
            yield Reading(match[0], match.start(), code, magnitude=int("978" + code[:9]))
        elif _is_isbn_13(digits):
            yield Reading(match[0], match.start(), code, magnitude=int(code[:12]))


def _is_isbn_10(digits: list[int]) -> bool:
    weighted = sum(digit * (10 - place) for place, digit in enumerate(digits))
    return len(digits) == 10 and weighted % 11 == 0


def _is_isbn_13(digits: list[int]) -> bool:
    weighted = sum(digits[::2]) + 3 * sum(digits[1::2])
    return len(digits) == 13 and weighted % 10 == 0


def find_phones(text: str, notation: Notation) -> Iterator[Reading]:
    for match in _PHONE.finditer(text):
        if sum(map(str.isdigit, match[0])) >= _LEAST_PHONE_DIGITS:
            yield Reading(match[0], match.start(), match[0])


def find_urls(text: str, notation: Notation) -> Iterator[Reading]:
    if text.startswith(("/", "./", "../", "?")):  # It is the address, whatever other it holds.
        return iter(())
    return (Reading(match[0], match.start(), match[0]) for match in _URL.finditer(text))
