"""Paths in JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages import data
from redundancy_spiders.pages.comments import COMMENTS
from redundancy_spiders.pages.data.arrays import with_rows_by_name
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.reader import paragraphs_of
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.tables.model import Numeral
from redundancy_spiders.wrappers.part import Part

_SERIAL = re.compile(r"(?<![^\W_])(?=[^\W_]*\d)[^\W_]+")
_read_object = msgspec.json.Decoder(dict[str, Any]).decode
_PACKED = ('{"', '[{"')
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>")


class Where(Part, frozen=True):
    """Keeps the objects in which a key has this value."""

    key: str
    value: str


Path: TypeAlias = tuple[str | int | Where, ...]
"""A key goes into objects, and a number takes one of the values so far. Arrays open unasked."""
JsonPath: TypeAlias = tuple[str | int, ...]


def follow(path: Path, source: str | None, node: Element) -> list[Any]:
    """The values at a path in one of a node's data sources or, with none, in a JSON record."""
    values = documents(source, node)
    if (
        len(path) == len(values) == 1
        and isinstance(values[0], dict)
        and type(key := path[0]) is str
    ):
        value = None if "*" in key else values[0].get(key)  # The usual rule of a record.
        if isinstance(value, (int, float)) or (
            type(value) is str and not value.startswith(_PACKED)
        ):
            return [value]
    values = list(members(values))
    for step in path:
        if isinstance(step, int):
            values = [values[step]] if -len(values) <= step < len(values) else []
            continue
        objects = [value for value in values if isinstance(value, dict)]
        if isinstance(step, Where):
            values = [each for each in objects if step.value in members([each.get(step.key)])]
        else:
            values = list(members(value for each in objects for value in _under(each, step)))
    return values


def members(values: Iterable[Any]) -> Iterator[Any]:
    """The values with every array opened, and with JSON that was packed in a string unpacked."""
    for value in values:
        if isinstance(value, list):
            yield from members(value)
        elif isinstance(value, str) and value.startswith(_PACKED):
            yield from _unpacked(value)
        elif value is not None:
            yield value


def general_key(key: str) -> str:
    """A key with `*` for each part that holds a digit, as in a cache's `Product:4711`."""
    return key if key.isalpha() else _SERIAL.sub("*", key)


def scalar_text(value: Any) -> str:
    """A string, number or truth value as text. Markup in a string is read as a page's is."""
    if type(value) is str and value.isprintable() and "<" not in value:
        return squeeze(value)
    if type(value) is int:
        return Numeral(value)
    if isinstance(value, dict):
        return ""
    if not isinstance(value, str):
        return json.dumps(value) if isinstance(value, bool) else Numeral(json.dumps(value))
    if _MARKUP.search(value):
        return "\n".join(paragraphs_of(Page.parse("", value).root))
    return "\n".join(filter(None, map(squeeze, value.splitlines())))


def as_record(value: Any, maker: Element) -> Element:
    """An element that holds a JSON object, so that every record is a node."""
    record = maker.makeelement("record")
    record.text = json.dumps(value)
    return record


def spelled(path: Sequence[str | int | Where]) -> str:
    return "".join(map(_spelled_step, path))


def _spelled_step(step: str | int | Where) -> str:
    if isinstance(step, Where):
        return f"[{step.key}={step.value!r}]"
    return f"[{step}]" if isinstance(step, int) else f".{step}"


@lru_cache(maxsize=8)  # Each of a record's rules asks.
def documents(source: str | None, node: Element) -> list[Any]:
    """The JSON of one of a node's data sources or, with none, of a JSON record."""
    if source == COMMENTS:
        return []
    if source:
        return list(map(with_rows_by_name, data.read(node, source)))
    if node.getparent() is None and node.tag == "record":  # `as_record` wrote it, within limits.
        try:
            return [_read_object(node.text or "")]
        except msgspec.DecodeError:  # It holds what only Python's own reader takes.
            pass
    return list(_unpacked(node.text or ""))


def _under(mapping: dict[str, Any], key: str) -> list[Any]:
    if "*" not in key:
        return [mapping.get(key)]
    return [value for name, value in mapping.items() if general_key(name) == key]


def _unpacked(text: str) -> Iterator[Any]:
    try:
        document = data.parse_json(text)
    except UserError:
        yield text
    else:
        yield from members([document])


def json_members(value: Any) -> Iterable[tuple[str | int, Any]]:
    """An object's or an array's members, each after its key or index. A scalar has none."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()


def json_descendants(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every value inside this one, in the document's order, each after its path."""
    for step, member in json_members(value):
        yield (*path, step), member
        yield from json_descendants(member, (*path, step))
