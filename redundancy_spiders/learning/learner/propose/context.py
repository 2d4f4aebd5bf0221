"""What stands around a column's values: labels, units, headings and names in the markup."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.learning.learner.propose.columns import Column, Place
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.grid import HEADING
from redundancy_spiders.wrappers.paths import Where

_NAMING = re.compile(r"class|id|itemprop|property|name|rel|slot|headers|title|aria-label|data-.*")
_WORD = re.compile(r"[^\W\d_]|%")
_BREAK = re.compile(r"[\n|•·;,]|\d")
_CONTACT = re.compile(r"^(mailto|tel):")
_FOLDER = re.compile(r"(?<![/:])/([A-Za-z]{3,20})(?=/)")
_PARAMETER = re.compile(r"[?&]([A-Za-z_]{3,20})=")
_MOST_PLACES = 8
_LEVELS_AROUND = 3
_WORDS_BESIDE = 4
_LONGEST_NAME = 60


class Beside(NamedTuple):
    before: str
    after: str
    """A unit or the like. The next text is none if it starts with a capital, as a label does."""
    follower: str


class Names(NamedTuple):
    own: tuple[str, ...]
    """What the markup or the JSON calls the value itself."""
    around: tuple[str, ...]
    """What it calls the nodes around it."""
    heading: str
    """The head of its column in a table."""
    icons: tuple[str, ...]
    """What it calls the empty elements at the value's start."""
    in_links: tuple[str, ...]
    """Those of its own that are parts of a link's URL."""


def beside(column: Column, scope: int, value: str) -> Beside:
    """The words just before and just after a value, in its own text or in its neighbours."""
    place = next((p for p in column.places[:_MOST_PLACES] if _is_shown(p)), None)
    nodes = place.nodes.get(scope, ()) if place else ()
    if not nodes:
        return Beside("", "", "")
    node = next((each for each in nodes if value in each.text), nodes[0])
    head, found, tail = node.text.partition(value)
    head, tail = (head, tail) if found else ("", "")
    texts = node.tree.texts
    passed = reversed(texts[max(0, node.first_text - 2) : node.first_text])
    earlier = (each.text for each in passed if not _is_echo(each, value))
    later = (each.text for each in texts[node.last_text : node.last_text + 2])
    before = next((text for text in (head, *earlier) if _is_wording(text)), "")
    after = next((text for text in (tail, *later) if _is_wording(text)), "")
    follower = _first_words(after)
    is_own = after is tail or not follower[:1].isupper()
    return Beside(_last_words(before), follower * is_own, follower)


def names_of(column: Column, scopes: Sequence[Scope]) -> Names:
    own: dict[str, None] = {}
    around: dict[str, None] = {}
    icons: dict[str, None] = {}
    in_links: list[str] = []
    heading = ""
    for place in column.places[:_MOST_PLACES]:
        node = place.first
        if node.tree.is_json:
            keys = [step.value if isinstance(step, Where) else step for step in place.route.path]
            words = [key for key in keys if isinstance(key, str)]
            is_part = len(words) > 1 and words[-1] in ("name", "text", "value", "url", "@value")
            own |= dict.fromkeys(words[-1 - is_part :][:1])
            around |= dict.fromkeys(words[-_LEVELS_AROUND:])
            continue
        element, other = _holder(node), _holder(next(reversed(place.nodes.values()))[0])
        lasting = set(_names(other, place.attribute))  # One record's own title names no column.
        own |= dict.fromkeys(n for n in _names(element, place.attribute) if n in lasting)
        if element.element is not None:
            in_links += _names_in_link(element.element.get("href", ""))
        for above in islice(element.ancestors(), _LEVELS_AROUND):
            around |= dict.fromkeys(_names(above, None))
        if not place.attribute:
            near = *element.first_descendants(_LEVELS_AROUND), element.tree.nodes[node.order - 1]
            icons |= dict.fromkeys(w for n in near if not n.size for w in _names(n, None))
        heading = heading or _heading(element, scopes[node.tree.scope])
    return Names(tuple(own), tuple(around | icons), heading, tuple(icons), tuple(in_links))


def _holder(node: Node) -> Node:
    return node.parent if node.tag == TEXT and node.parent else node


def _is_shown(place: Place) -> bool:
    return not place.attribute and not place.first.tree.is_json


def _is_echo(text: Node, value: str) -> bool:
    """A hidden text may be a label, but not if it is a value once more."""
    return text.is_hidden and (text.text == value or any(map(str.isdigit, text.text)))


def _is_wording(text: str) -> bool:
    return any(map(str.isalnum, text)) or "%" in text


def _last_words(text: str) -> str:
    return " ".join(_BREAK.split(text.rstrip(" \n|•·;,:：-–—($€£"))[-1].split()[-_WORDS_BESIDE:])


def _first_words(text: str) -> str:
    return " ".join(_BREAK.split(text.lstrip(" -"))[0].split()[:2])


def _names(node: Node, read: str | None) -> Iterator[str]:
    if read and read.startswith("data-"):
        yield read.removeprefix("data-")
    elif node.element is not None:
        if node.tag in ("time", "address", "img", "title"):
            yield {"time": "date", "img": "image"}.get(node.tag, node.tag)
        if read == "href" and 0 < node.size <= _LONGEST_NAME:
            yield node.text
        for name, value in node.element.items():
            if name == "href":
                yield from _names_in_link(value)
            elif (name != read or name == "class") and _NAMING.fullmatch(name):
                if name == "class":
                    yield from value.split()[:_MOST_PLACES]
                elif len(value) <= _LONGEST_NAME and _WORD.search(value) and value != node.text:
                    yield value


def _names_in_link(url: str) -> list[str]:
    return [*_CONTACT.findall(url), *_FOLDER.findall(url)[:2], *_PARAMETER.findall(url)[:1]]


def _heading(node: Node, scope: Scope) -> str:
    cell = next((each for each in (node, *node.ancestors()) if each.tag in ("td", "th")), None)
    row = cell.parent if cell else None
    if cell is None or row is None or row.element is None:
        return ""
    if cell.element is not None and (label := cell.element.get(HEADING)) is not None:
        return label
    earlier = (c for c in row.children if c.order < cell.order and c.element is not None)
    spans = [c.element.get("colspan", "1") for c in earlier if c.element is not None]
    is_copy = row.element is scope.element and scope.origin is not scope.element
    position = sum(int(span) if span.isdecimal() and not is_copy else 1 for span in spans)
    headings = scope.column_headings(scope.origin if is_copy else row.element)
    return headings[position] if position < len(headings) else ""
