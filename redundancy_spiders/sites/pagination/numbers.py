"""Where in a list a URL says that its page is."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urlsplit

from redundancy_spiders.sites.pagination.words import PAGING
from redundancy_spiders.values.words import Words

_NUMBERED_PART = re.compile(r"(?<![^\W\d])([^\W\d]++)[=/_$-]?(\d{1,9})(?!\d)")
_DIGITS = re.compile(r"\d+")
_SIZE = Words("*size per* limit count length")


def is_page_number(field: str) -> bool:
    """Whether a field of a query, such as `page=2`, says where in a list a page starts."""
    key, _, value = field.partition("=")
    return value.isdigit() and _spells_a_position(key)


def position(url: str, body: str = "") -> int:
    """The number in a request's `page=2`, `/seite-2` or `start=20`, and 0 if it has none."""
    parts = urlsplit(url)
    numbered = _NUMBERED_PART.findall(f"{parts.path} {parts.query} {body}")
    return max((int(number) for name, number in numbered if _names_a_position(name)), default=0)


def without_position(url: str) -> str:
    """What all the pages of a list have in common, though it may be no URL."""
    return _NUMBERED_PART.sub(lambda part: "" if _names_a_position(part[1]) else part[0], url)


def differ_in_numbers(url: str, other: str) -> bool:
    return url != other and _DIGITS.sub("0", url) == _DIGITS.sub("0", other)


def ends_in_number(url: str, number: int) -> bool:
    """As `/list-2.html` and `/list/2/` do."""
    return re.search(rf"(?<!\d){number}(?:/|\.[a-z]+)?$", url) is not None


def path_of(url: str) -> str:
    return urlsplit(url).path.partition(";")[0]


@lru_cache(maxsize=1024)
def _spells_a_position(name: str) -> bool:
    return PAGING.spell(name) and not _SIZE.occur_in(name)


@lru_cache(maxsize=1024)
def _names_a_position(name: str) -> bool:
    return PAGING.occur_in(name) and not _SIZE.occur_in(name)
