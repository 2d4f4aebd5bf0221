"""What a page declares about its values, in JSON-LD, microdata, meta tags, ids and classes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.rules import select_texts
from redundancy_spiders.wrappers.steps.reading import Json, json_objects, members

JSON_LD = "//script[@type='application/ld+json']/text()"

_NAMING = frozenset({"itemprop", "property", "name", "id", "class", "aria-label"})
_DEEPEST_PATH = 3


def markup_names(element: Element) -> list[str]:
    """The names that the markup gives an element. A link's `title` only repeats its text."""
    return [
        value
        for name, value in element.items()
        if name in _NAMING or name.startswith("data-") or (name == "title" and element.tag != "a")
        if 0 < len(value) <= 100
    ]


@lru_cache(maxsize=16)
def named_elements(outline: Outline) -> dict[str, list[Element]]:
    named = defaultdict(list)
    for element in outline.page.root.iter("*"):
        for name in markup_names(element):
            named[name].append(element)
    return named


def json_ld_steps(pages: Sequence[Page]) -> list[Json]:
    """A step for each value that the pages declare."""
    steps = (
        Json(path, kind)
        for page in pages
        for script in select_texts(JSON_LD, page.root)
        for node in json_objects(script)
        for kind in members(node.get("@type"))[:1]
        if isinstance(kind, str)
        for path in _paths(node, ())
    )
    return list(dict.fromkeys(steps))


def property_of(step: Json) -> str:
    """The key that says what a value is: `director` rather than its `name`."""
    is_nested_name = len(step.path) > 1 and step.path[-1] in ("name", "value", "url")
    return step.path[-2 if is_nested_name else -1]


def _paths(node: object, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(node, str):
        yield path
    elif isinstance(node, dict) and len(path) < _DEEPEST_PATH:
        for key, value in node.items():
            for member in members(value) if not key.startswith("@") else ():
                yield from _paths(member, (*path, key))
