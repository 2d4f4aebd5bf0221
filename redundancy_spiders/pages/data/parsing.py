"""From text to JSON values, within limits of size and depth."""

import html
import json
import logging
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.data.literals import end_of_literal, parse_object

logger = logging.getLogger(__name__)
Block = TypeVar("Block")

MAX_CHARACTERS = 50_000_000
MAX_DEPTH = 200
# At worst, the time to mend stray quotes grows with the square of the length.
MAX_REPAIRED_CHARACTERS = 30_000

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# What servers put before JSON so that no other site can load it as a script.
_GUARD = re.compile(r"\ufeff?\s*+(?:\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)?")
_OPENING = re.compile(_GUARD.pattern + r'\s*+(?:\{\s*+["}]|\[\s*+[\[\]{])')
_PREAMBLE = re.compile(
    r"(?:[\s\ufeff]|<!\[CDATA\[|<!--(?=\s*[{\[/])|<!--.*?-->|/\*.*?\*/|//(?:\s*<!\[CDATA\[|[^\n]*))*+",
    re.DOTALL,
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,;]|//[^\n]*|/\*.*?\*/|<!--.*?-->)*+(?=[{\[])", re.DOTALL)
_CLOSING_MARKS = ("*/", "]]>", "-->", "*/", "/*", "//", ";")  # From the outside in.
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f]..)", re.IGNORECASE)


class LimitError(ValueError):
    """Data that is too large or too deep. The message completes "The JSON is …"."""


def too_deep() -> LimitError:
    return LimitError(f"nested more than {MAX_DEPTH} levels deep")


def parse_json(text: str) -> Any:
    """The value of a whole JSON response."""
    try:
        return loads(_without(_GUARD, text))
    except LimitError as error:
        raise UserError(f"The JSON is {error}. Ask for a smaller part of it.") from None
    except ValueError as error:
        raise UserError(f"The response is not JSON: {error}.") from None


def json_document(text: str) -> Any:
    """The object or array that a whole response is, or None if it is something else."""
    if not opens_json(text):
        return None
    try:
        return loads(_without(_GUARD, text))
    except LimitError as error:
        raise UserError(f"The JSON is {error}. Ask for a smaller part of it.") from error
    except ValueError:
        return None


def opens_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def loads(text: str) -> Any:
    """Read well-formed JSON. Control characters pass, and NaN is null."""
    check_size(text)
    if _SURROGATE.search(text):
        # Half of an emoji, left where a site cut a text short, could not be written to a feed.
        text = _ESCAPE.sub(lambda escape: "\ufffd" if escape["lone"] else escape[0], text)
    try:
        return _within_depth(_DECODER.decode(text))
    except RecursionError:
        raise too_deep() from None


def parse_literal(text: str) -> Any:
    """Read JSON, or an object or array as JavaScript writes it."""
    try:
        return loads(text)
    except json.JSONDecodeError:
        return parse_object(text, loads)


def parse_block(text: str) -> Any:
    """Read JSON as sites write it: in comments or CDATA, with stray commas and quotes.

    Several values in a row are read as an array of them.
    """
    check_size(text)
    text = _unwrapped(text)
    if text.startswith(("{&quot;", "[{&quot;")):
        text = html.unescape(text)
    try:
        return loads(text)
    except json.JSONDecodeError:
        pieces = _in_a_row(text)
    return each_parsed(_lenient, pieces) if len(pieces) > 1 else _lenient(text)


def each_parsed(parse: Callable[[Block], Any], blocks: Iterable[Block]) -> list[Any]:
    """The value of each block that has one. A broken block costs only its own."""
    values = []
    for block in blocks:
        try:
            value = parse(block)
        except LimitError as error:
            logger.warning("Skipped a page's block of JSON that is %s.", error)
        except ValueError as error:
            logger.debug("Skipped a page's block of JSON that is broken: %s", error)
        else:
            if value:
                values.append(value)
    return values


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"longer than {MAX_CHARACTERS:,} characters")


def _within_depth(value: Any) -> Any:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return value
    raise too_deep()


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text


def _unwrapped(text: str) -> str:
    text = _without(_PREAMBLE, text)
    for mark in _CLOSING_MARKS:
        text = text.rstrip().removesuffix(mark)
    return text.rstrip()


def _in_a_row(text: str) -> list[str]:
    pieces, start = [], 0
    while (end := end_of_literal(text, start)) and (gap := _BETWEEN_VALUES.match(text, end)):
        pieces.append(text[start:end])
        start = gap.end()
    return [*pieces, text[start:]]


def _lenient(text: str) -> Any:
    try:
        return parse_literal(text)
    except LimitError:
        raise
    except ValueError:
        return _repaired(text)


def _repaired(text: str) -> Any:
    # A block that was cut off would give half a value as if it were whole.
    if not (text.startswith(("{", "[")) and text.endswith(("}", "]"))):
        raise ValueError("it is no whole object or array")
    if len(text) > MAX_REPAIRED_CHARACTERS:
        raise LimitError(f"malformed and longer than {MAX_REPAIRED_CHARACTERS:,} characters")
    import json_repair  # Slow to import, and seldom needed.

    try:
        return loads(json.dumps(json_repair.loads(text, skip_json_loads=True)))
    except RecursionError:
        raise too_deep() from None
