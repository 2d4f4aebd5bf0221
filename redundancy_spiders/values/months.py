"""The names of the months, from dateparser's tables. These load with the first name looked up."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from redundancy_spiders.values.reading import LANGUAGES
from redundancy_spiders.values.spelling import without_accents

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
# Any three Latin letters are a month somewhere. The later languages' count only where named.
_ALWAYS_ABBREVIATED = LANGUAGES[: LANGUAGES.index("id") + 1]
_SHORTEST_LATIN_ABBREVIATION = 3
_SHORTEST_LATIN_NAME = 5


def month_number(name: str, language: str | None) -> int | None:
    """The month that a word names: in this language if it does there, or else in any."""
    key = _key(name)
    return (_names(language).get(key) if language else None) or _all_names().get(key)


def commonest_language(words: Iterable[str]) -> str | None:
    """The language in which most of these words are months, if any of them is one."""
    keys = Counter(key for key in map(_key, words) if key in _all_names())
    if not keys:
        return None
    return max(LANGUAGES, key=lambda code: sum(n for k, n in keys.items() if k in _names(code)))


def _key(name: str) -> str:
    return without_accents(name.casefold()).replace(".", "")


@cache
def _names(language: str) -> dict[str, int]:
    table = import_module(f"dateparser.data.date_translation_data.{language}").info
    # Of a name like Vietnamese `tháng 10`, the first word stands for no month: 0.
    return {
        _key(name.split()[0]): 0 if " " in name else number
        for number, month in enumerate(_MONTHS, 1)
        for name in table[month]
        if not name[0].isdigit() and (" " not in name or name[-1].isdigit())
    }


@cache
def _all_names() -> dict[str, int]:
    months: dict[str, int] = {}
    for language in LANGUAGES:
        is_common = language in _ALWAYS_ABBREVIATED
        shortest = _SHORTEST_LATIN_ABBREVIATION if is_common else _SHORTEST_LATIN_NAME
        for name, number in _names(language).items():
            if len(name) >= shortest or not name.isascii():
                months.setdefault(name, number)
    return months
