"""The data in the pieces that Next's app router streams into a page.

The pieces join into rows of `ID:JSON`, which hold a tree of React elements, each written
`["$", type, key, properties]`. Ids and places in the tree change from page to page, while the
names of a component's properties do not. So those properties are what is offered.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from redundancy_spiders.pages.data import javascript
from redundancy_spiders.pages.data.parsing import each_parsed, loads
from redundancy_spiders.pages.data.references import Reference, Resolver

MARK = "__next_f"

_TEXT_PIECE = 1
_ELEMENT_PARTS = ("$", "type", "key", "props")
# A row of text gives its length in bytes. Any other ends with its line.
_ROW = re.compile(rb"(?P<id>[\da-f]*+):(?:T(?P<length>[\da-f]++),|(?P<line>.*)\n?)|.*\n?")
_REFERENCE = re.compile(r"\$[@L]?(?P<path>[\da-f]+(?::.+)?)")


def properties(scripts: Sequence[str]) -> list[dict[str, Any]]:
    """The properties of each component, without the elements inside it."""
    stream = "".join(
        piece[1]
        for script in scripts
        for piece in javascript.assigned(script, MARK)
        if isinstance(piece, list) and piece[:1] == [_TEXT_PIECE] and _ends_in_text(piece)
    )
    rows = dict(_rows(stream.encode()))
    resolver = Resolver(partial(_at_path, rows), len(stream))
    return each_parsed(
        lambda found: resolver.resolve(_marked(found)), _components([*rows.values()])
    )


def _ends_in_text(piece: list[Any]) -> bool:
    return len(piece) == 2 and isinstance(piece[1], str)


def _rows(stream: bytes) -> Iterator[tuple[str, Any]]:
    position = 0
    while position < len(stream) and (row := _ROW.match(stream, position)):
        position = row.end()
        if row["length"]:
            position += int(row["length"], 16)
            text = stream[row.end() : position].decode(errors="replace")
            yield row["id"].decode(), f"${text}" if text.startswith("$") else text
        elif row["line"] and not row["line"][:1].isupper():  # A capital tags a module or a hint.
            for value in each_parsed(loads, [row["line"].decode(errors="replace")]):
                yield row["id"].decode(), value


def _is_element(value: Any) -> bool:
    return (
        isinstance(value, list)
        and len(value) >= len(_ELEMENT_PARTS)
        and value[0] == "$"
        and isinstance(value[3], dict)
    )


def _components(value: Any) -> Iterator[dict[str, Any]]:
    """The properties of elements whose type is a reference. The page itself shows the others."""
    if _is_element(value) and str(value[1]).startswith("$"):
        yield {name: part for name, part in value[3].items() if name != "children"}
    if isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _components(part)


def _at_path(rows: dict[str, Any], path: str) -> Any:
    value: Any = rows
    for key in path.split(":"):
        if _is_element(value):
            value = dict(zip(_ELEMENT_PARTS, value, strict=False))
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return _marked(value)


def _marked(value: Any) -> Any:
    """The value with what its `$` strings stand for, and without elements."""
    if isinstance(value, dict):
        return {key: _marked(part) for key, part in value.items()}
    if isinstance(value, list):
        return None if _is_element(value) else [_marked(part) for part in value]
    if not isinstance(value, str) or not value.startswith("$"):
        return value
    if value.startswith("$$"):
        return value[1:]
    if value.startswith(("$D", "$n")):  # A date, or a large integer.
        return value[2:]
    reference = _REFERENCE.fullmatch(value)
    return Reference(reference["path"]) if reference else None
