"""Tables that JSON gives as an array for each row, made into objects like any other records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

BY_NAME = " by name"
"""The objects stand beside the arrays, under the same key with this ending."""

_NAMING_KEYS = ("name", "title", "label", "id")
_DEEPEST = 3


def with_rows_by_name(document: Any, depth: int = 0) -> Any:
    if _is_table(document):
        return [document, {f"rows{BY_NAME}": _objects(document, {})}]
    if not isinstance(document, dict) or depth > _DEEPEST:
        return document
    named = {}
    for key, value in document.items():
        if _is_table(value):
            named[key + BY_NAME] = _objects(value, document)
        elif isinstance(value, dict):
            named[key] = with_rows_by_name(value, depth + 1)
    return document | named


def _is_table(value: Any) -> bool:
    is_nested = isinstance(value, list) and all(isinstance(row, list) for row in value)
    return is_nested and any(row and not isinstance(row[0], dict | list) for row in value[:1])


def _objects(rows: Sequence[list[Any]], holder: dict[str, Any]) -> list[dict[str, Any]]:
    """The names stand in an array nearby, or in the first row. Otherwise columns are numbered."""
    width = max(map(len, rows))
    names = next((each for each in _lists_of_names(holder, 0) if len(each) == width), None)
    if names is None and _are_names(rows[0]) and len(rows[0]) == width and _heads(rows):
        names, rows = rows[0], rows[1:]
    names = names or [f"column {number + 1}" for number in range(width)]
    return [dict(zip(names, row, strict=False)) for row in rows]


def _lists_of_names(holder: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    for value in holder.values():
        if isinstance(value, list) and _are_names(names := list(map(_name_in, value))):
            yield names
    for value in holder.values():
        if isinstance(value, dict) and depth < _DEEPEST:
            yield from _lists_of_names(value, depth + 1)


def _name_in(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    return next((entry[key] for key in _NAMING_KEYS if key in entry), None)


def _are_names(entries: Sequence[Any]) -> bool:
    are_words = all(isinstance(each, str) and any(map(str.isalpha, each)) for each in entries)
    return are_words and len(set(entries)) == len(entries)


def _heads(rows: Sequence[list[Any]]) -> bool:
    """Whether the first row has words where the next has none."""
    return any(not _are_names([cell]) for row in rows[1:2] for cell in row if cell)
