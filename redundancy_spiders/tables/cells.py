"""Several values in one cell of text, written so that they read back unchanged."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal

from redundancy_spiders.tables.model import Cell, Numeral

# Not NA, None or Null: a film may be called any of those.
NULL_MARKS = frozenset(r"NULO <NULO> NULL <NULL> <null> \N #N/A #DIV/0! #REF! #VALUE!".split())

# A backslash is itself, as in C:\Films, except in a run that ends at a bar.
_BAR = re.compile(r"(\\*)\|")
_LAST_BACKSLASHES = re.compile(r"\\+\Z")
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PLAIN_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def cell_text(value: object) -> str:
    """An item's value, or its list of values, as the text of one cell."""
    if value is None:
        return ""
    if type(value) is int or (type(value) is str and "|" not in value):
        return str(value)
    if type(value) is float and "." in (text := repr(value)) and "e" not in text:
        return text
    values = value if isinstance(value, list | tuple) else [value]
    return join_values(_spelled(one) for one in values if one is not None)


def join_values(values: Iterable[str]) -> str:
    """The text of a cell that holds these values."""
    escaped = [_BAR.sub(r"\1\1\\|", value) for value in values]
    inner = [_LAST_BACKSLASHES.sub(r"\g<0>\g<0>", value) for value in escaped[:-1]]
    return "|".join(inner + escaped[-1:])


def split_values(text: str) -> Cell:
    """The values in a cell's text."""
    if "|" not in text:
        return (text,) if text else ()
    return tuple(filter(None, _split(text)))


def read_places(text: str) -> list[Cell]:
    """Each child's values in a cell of a group."""
    if isinstance(text, Numeral):
        return [(text,)]
    text = text.strip()
    if not text or text in NULL_MARKS:
        return []
    return [_place(place) for place in _split(_unguarded(text))]


def _place(text: str) -> Cell:
    """A child's own list is written as JSON."""
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            values = json.loads(text, parse_int=Numeral, parse_float=Numeral)
            if values and all(isinstance(value, str) for value in values):
                return tuple(values)
    return (text,) if text else ()


def _split(text: str) -> list[str]:
    first, *rest = _BAR.split(text)
    values = [first]
    for backslashes, piece in zip(rest[::2], rest[1::2], strict=True):
        values[-1] += backslashes[: len(backslashes) // 2]
        if len(backslashes) % 2:
            values[-1] += "|" + piece
        else:
            values.append(piece)
    return [value.strip() for value in values]


def guard(text: str) -> str:
    """Puts an apostrophe before text that would be run as a formula, or read as no value."""
    if not text or (text[0].isalnum() and text not in NULL_MARKS):
        return text
    return "'" + text if _needs_guard(text) else text


def read_cell(text: str) -> Cell:
    """The values in a cell as a person or a feed wrote it."""
    if isinstance(text, Numeral):
        return (text,)
    text = text.strip()
    if text in NULL_MARKS:
        return ()
    return split_values(_unguarded(text))


def iso_date(text: str) -> date | None:
    """The day, if the text is one as items spell it."""
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(text):
            return date.fromisoformat(text)
    return None


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and _needs_guard(text) else text


def _spelled(value: object) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value)


def _needs_guard(text: str) -> bool:
    if text.lstrip("'") in NULL_MARKS:
        return True
    return bool(_FORMULA.match(text)) and not _PLAIN_NUMBER.fullmatch(text)
