"""JSON-LD, as plain objects."""

import html
import re
from collections.abc import Iterator, Sequence
from html.entities import html5
from typing import Any

from redundancy_spiders.pages.data.parsing import each_parsed, parse_block
from redundancy_spiders.pages.data.references import Reference, Resolver

# Enough for an article's publisher's logo. Nodes of one graph nearly all lead to each other.
MAX_HOPS = 3

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(?P<name>\w+));")


def objects(scripts: Sequence[str]) -> list[dict[str, Any]]:
    """The top-level objects, with `@id` references resolved across all the scripts."""
    nodes: dict[str, dict[str, Any]] = {}
    blocks = each_parsed(parse_block, scripts)
    tops = [_simplified(top, nodes) for top in _top_level(blocks)]
    resolver = Resolver(nodes.get, sum(map(len, scripts)), MAX_HOPS + 1)
    return each_parsed(
        lambda top: resolver.resolve(top, (_identifier(top),)),
        (top for top in tops if isinstance(top, dict)),
    )


def without_entities(text: str) -> str:
    """A script's text has none, but templates write them there all the same."""
    return _ENTITY.sub(_decoded, text) if "&" in text else text


def _top_level(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for member in value:
            yield from _top_level(member)
    elif isinstance(value, dict):
        if value.keys() - {"@context", "@graph", "@id"}:
            yield {key: part for key, part in value.items() if key != "@graph"}
        yield from _top_level(value.get("@graph"))


def _simplified(value: Any, nodes: dict[str, dict[str, Any]]) -> Any:
    """Unwrap values, decode entities and mark references. Note each node that has an `@id`."""
    if isinstance(value, str):
        return without_entities(value)
    if isinstance(value, list):
        return [_simplified(member, nodes) for member in value]
    if not isinstance(value, dict):
        return value
    for wrapping in ("@value", "@list", "@set"):
        if wrapping in value:
            return _simplified(value[wrapping], nodes)
    node = {key: _simplified(part, nodes) for key, part in value.items()}
    identifier = _identifier(node)
    if identifier is None:
        return node
    if node.keys() <= {"@id", "@type"}:
        return Reference(identifier, otherwise=node)
    # What several places say of one node adds up.
    known = nodes.setdefault(identifier, {})
    for key, part in node.items():
        known.setdefault(key, part)
    return node


def _identifier(node: dict[str, Any]) -> str | None:
    identifier = node.get("@id")
    return identifier if isinstance(identifier, str) and identifier else None


def _decoded(entity: re.Match[str]) -> str:
    """Only a whole name counts: `html.unescape` alone would find `&reg` in `&region;`."""
    if entity["name"]:
        return html5.get(f"{entity['name']};", entity[0])
    return html.unescape(entity[0])
