"""Steps that read what a text holds: typed values and JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from redundancy_spiders.pages.data.linked import without_entities
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.tables.model import Numeral
from redundancy_spiders.values.ranges import range_around
from redundancy_spiders.values.reading import UNKNOWN_NOTATION
from redundancy_spiders.values.types import find_all, value_type
from redundancy_spiders.wrappers.steps.base import TextStep

_DECODER = json.JSONDecoder(strict=False, parse_int=Numeral, parse_float=Numeral)
_BEFORE_VALUE = re.compile(r"[\s,;]*+(?=[{\[])")


class Find(TextStep, frozen=True):
    """Every piece that reads as a value of this type, as the page spells it."""

    type: str
    ranges: bool | None = None
    """A range is one piece."""

    def __post_init__(self) -> None:
        value_type(self.type)

    def apply(self, texts: list[str]) -> list[str]:
        return [
            (self.ranges and range_around(each, self.type, text, UNKNOWN_NOTATION)) or each.text
            for text in texts
            for each in find_all(self.type, text)
        ]


class Json(TextStep, frozen=True):
    """The values under a path of keys, in JSON-LD objects of one `@type` or in any JSON."""

    path: tuple[str, ...]
    of_type: str | None = None

    def apply(self, texts: list[str]) -> list[str]:
        nodes: list[object] = [
            node
            for text in texts
            for node in json_objects(text)
            if self.of_type is None or self.of_type in as_list(node.get("@type"))
        ]
        for key in self.path:
            nodes = [v for node in nodes if isinstance(node, dict) for v in as_list(node.get(key))]
        scalars = (node for node in nodes if isinstance(node, str))
        return [s if isinstance(s, Numeral) else squeeze(without_entities(s)) for s in scalars]


def json_objects(text: str) -> Iterator[dict[str, object]]:
    """The top-level objects of a JSON text, with those in `@graph`. Numbers stay as spelled."""
    for node in (node for document in _documents(text) for node in as_list(document)):
        if isinstance(node, dict):
            yield node
            yield from (inner for inner in as_list(node.get("@graph")) if isinstance(inner, dict))


def _documents(text: str) -> Iterator[object]:
    """A script may hold several in a row."""
    end = 0
    with suppress(ValueError, RecursionError):
        while gap := _BEFORE_VALUE.match(text, end):
            document, end = _DECODER.raw_decode(text, gap.end())
            yield document


def as_list(value: object) -> list[object]:
    """JSON-LD writes one value bare and several in a list."""
    return value if isinstance(value, list) else [value]


ReadingStep = Find | Json
