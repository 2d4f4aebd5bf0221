"""Steps that read what a text holds: typed values and JSON."""

import html
import json
from collections.abc import Iterator

from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.values.types import find_all, value_type
from redundancy_spiders.wrappers.steps.base import TextStep


class Find(TextStep, frozen=True):
    """Every piece that reads as a value of this type, as the page spells it."""

    type: str

    def __post_init__(self) -> None:
        value_type(self.type)

    def apply(self, texts: list[str]) -> list[str]:
        return [reading.text for text in texts for reading in find_all(self.type, text)]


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
        scalars = (node for node in nodes if type(node) is str)
        return [squeeze(html.unescape(scalar)) for scalar in scalars]


def json_objects(text: str) -> Iterator[dict[str, object]]:
    """The top-level objects of a JSON text, with those in `@graph`. Numbers stay as spelled."""
    try:
        document = json.loads(text, strict=False, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return
    for node in as_list(document):
        if isinstance(node, dict):
            yield node
            yield from (inner for inner in as_list(node.get("@graph")) if isinstance(inner, dict))


def as_list(value: object) -> list[object]:
    """JSON-LD writes one value bare and several in a list."""
    return value if isinstance(value, list) else [value]


ReadingStep = Find | Json
