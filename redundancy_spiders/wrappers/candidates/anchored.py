"""Selectors for a node that hang on a label or on a meaningful HTML attribute.

They widen WEIR's three families: any telling attribute serves as an `id` does, a label may have
several spellings, and a route may take a list, a whole element or an HTML attribute.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.pages.paths import (
    indexed_step,
    lineage,
    literal,
    name_test,
    normalize_space,
)
from redundancy_spiders.pages.text import Element, TextNode
from redundancy_spiders.values.spelling import fold, singular
from redundancy_spiders.wrappers.candidates.anchors import (
    ANY_TEXT,
    FIRST_TEXT,
    ROOT,
    Anchor,
    Selector,
    own_texts,
)
from redundancy_spiders.wrappers.candidates.positional import from_root

MOST_ANCHORS = 4
MOST_LABELS = 2
LABEL_REACH = 12
"""How many texts before a value its label may stand."""
LONGEST_TEXT = 600

_NAMING = re.compile(r"id|class|itemprop|property|name|rel|title|aria-label|data-[a-z-]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9]*")
_RARE_TAGS = frozenset({"title", "h1", "h2", "h3", "time", "main", "article", "caption"})
_INLINE_LABEL = re.compile(r"[^\W\d][^:：]{1,40}?(?::+(?=\s)|：)")
_LINK_WORD = re.compile(r"[/?&][A-Za-z_-]{4,}(?:[/=?]|$)")


class Target(NamedTuple):
    """An element, or with `tail` one of its attributes or text nodes."""

    element: Element
    start: int | None
    """Where it starts among the page's texts."""
    tail: str = ""


def selectors_for_text(outline: Outline, index: int) -> Iterator[Selector]:
    """Selectors for a text node and for the small elements around it."""
    node = outline.texts[index]
    yield Selector(ROOT, from_root(node).partition("]/")[2])
    if len(outline.extent(node.parent)) > 1:
        yield from selectors_for(outline, Target(node.parent, index, f"text()[{node.position}]"))
        yield from _from_attributes(Target(node.parent, index, "text()"))
        yield from _from_labels(outline, Target(node.parent, index, "text()"))
    sizes: set[int] = set()
    for element in [node.parent, *islice(node.parent.iterancestors(), 4)]:
        extent = outline.extent(element)
        too_long = len(extent) > 60 or len(outline.text_of(element)) > LONGEST_TEXT
        if len(sizes) == 3 or (too_long and sizes):
            break
        if len(extent) not in sizes:
            sizes.add(len(extent))
            yield from selectors_for(outline, Target(element, extent[0]))


def selectors_for(outline: Outline, target: Target) -> Iterator[Selector]:
    yield from _from_attributes(target)
    yield from _from_inline_label(target)
    yield from _from_labels(outline, target)


def _from_attributes(target: Target) -> Iterator[Selector]:
    anchored = (
        (element, anchors)
        for element in reversed(lineage(target.element))
        if (anchors := list(_anchors_on(element)))
    )
    for element, anchors in islice(anchored, MOST_ANCHORS):
        for route in _routes_down(element, target):
            for anchor in anchors:
                yield Selector(anchor, route)
                yield Selector(anchor, route, first_only=True)


def _anchors_on(element: Element) -> Iterator[Anchor]:
    tag = str(element.tag)
    if not _PLAIN_TAG.fullmatch(tag):
        return
    if tag in _RARE_TAGS or tag in ("html", "body"):
        yield Anchor(tag)
    for name, value in element.items():
        if _NAMING.fullmatch(name) and 0 < len(value) <= 120 and value.isprintable():
            if tag != "a" or name != "title":  # A link's title repeats its text.
                yield Anchor(tag, f"@{name}", (value,))
            if name == "class" and len(names := value.split()) > 1:
                yield Anchor(tag, "@class", (max(names, key=_word_length),), "contains")
    for word in _LINK_WORD.findall(element.get("href", ""))[:3]:
        yield Anchor(tag, "@href", (word,), "contains")


def _word_length(name: str) -> int:
    return 0 if any(map(str.isdigit, name)) else len(name)


def _routes_down(start: Element, target: Target) -> list[str]:
    """Paths to a target: with no index, with classes, with all indexes, and with all but one."""
    chain = lineage(target.element, below=start)
    free = [name_test(element) for element in chain]
    indexed = [indexed_step(element) for element in chain]
    paths = [free, indexed, [*free[:-1], *indexed[-1:]]]
    if repeated := [at for at, element in enumerate(chain) if _has_namesake(element)]:
        last = repeated[-1]
        paths.append([*indexed[:last], *free[last:]])
        paths.append([*free[:last], _classed(chain[last]), *free[last + 1 :]])
    if 0 < len(chain) <= 3:
        paths.append([f".//{_classed(chain[-1])}"])
    return list(dict.fromkeys("/".join(filter(None, [*p, target.tail])) or "." for p in paths))


def _has_namesake(element: Element) -> bool:
    parent = element.getparent()
    return parent is not None and sum(child.tag == element.tag for child in parent) > 1


def _classed(element: Element) -> str:
    names = element.get("class", "")
    is_usable = names and names.isprintable()
    return f"{name_test(element)}[@class={literal(names)}]" if is_usable else name_test(element)


def _from_inline_label(target: Target) -> Iterator[Selector]:
    """For `<li>Version: 4.6</li>`. The colon is part of the test, so no longer label passes."""
    tag = str(target.element.tag)
    label = _INLINE_LABEL.match("".join(own_texts(target.element)[:1]))
    if label and label[0].isprintable() and not target.tail and _PLAIN_TAG.fullmatch(tag):
        anchor = Anchor(tag, FIRST_TEXT, (label[0],), "starts-with")
        yield Selector(anchor)
        yield Selector(anchor, first_only=True)


def _from_labels(outline: Outline, target: Target) -> Iterator[Selector]:
    if target.start is None:
        return
    opens_with_label = not target.tail and len(outline.extent(target.element)) > 1
    last = target.start if opens_with_label else target.start - 1
    earlier = range(last, max(-1, last - LABEL_REACH), -1)
    for index in islice(filter(outline.is_label, earlier), MOST_LABELS + opens_with_label):
        label = outline.texts[index]
        if _PLAIN_TAG.fullmatch(str(label.parent.tag)):
            anchor = _label_anchor(outline, label)
            for route in _routes_from_label(anchor, label, target):
                yield Selector(anchor, route)
                yield Selector(anchor, route, first_only=True)


def _label_anchor(outline: Outline, label: TextNode) -> Anchor:
    """The label, and its plural or singular where the site has one."""
    text = normalize_space(label.raw)
    stem = singular(fold(text))
    kin = (
        other
        for other in outline.labels
        if other != label.text and other[:3] == text[:3] and singular(fold(other)) == stem
        if other[-1].isalpha() == text[-1].isalpha()
    )
    subject = FIRST_TEXT if label.position == 1 else ANY_TEXT
    return Anchor(str(label.parent.tag), subject, tuple(sorted({text, *kin})))


def _routes_from_label(anchor: Anchor, label: TextNode, target: Target) -> Iterator[str]:
    above = lineage(label.parent)
    if target.element in above:
        climb = len(above) - 1 - above.index(target.element)
        if not target.tail.startswith("text()["):
            yield "/".join(filter(None, [*[".."] * climb, target.tail])) or "."
        elif climb:
            yield "../" * (climb - 1) + _later_text(above[-climb], target)
        return
    below = lineage(target.element)
    depth = sum(one is other for one, other in zip(above, below, strict=False))
    climb = len(above) - depth
    if not climb:
        yield from _routes_down(label.parent, target)
    elif climb <= 4:
        for sideways in _steps_sideways(anchor, above[depth], below[depth], climb):
            for down in _routes_down(below[depth], target):
                route = "../" * (climb - 1) + sideways
                yield route if down == "." else f"{route}/{down}".replace("/.//", "//")
        if climb <= 2 and not _has_namesake(above[depth]):
            yield from ("../" * climb + down for down in _routes_down(above[depth - 1], target))


def _later_text(start: Element, target: Target) -> str:
    """The step from a child of the target's element to the target's text node."""
    before = [target.element.text, *(each.tail for each in start.itersiblings(preceding=True))]
    position = int(target.tail.removeprefix("text()[").removesuffix("]"))
    return f"following-sibling::text()[{position - sum(map(bool, before))}]"


def _steps_sideways(anchor: Anchor, start: Element, end: Element, climb: int) -> Iterator[str]:
    """To one later sibling, and to all of its kind up to the next label."""
    passed = 0
    for sibling in start.itersiblings("*"):
        passed += 1
        if sibling is end:
            break
    # Counting all elements, not only namesakes, keeps an empty row from reading the next one.
    yield f"following-sibling::*[{passed}][self::{name_test(end)}]"
    if climb == 1 and start.tag != end.tag:
        nearest_label = f"preceding-sibling::{anchor.tag}[1]{anchor.predicate}"
        yield f"following-sibling::{name_test(end)}[{nearest_label}]"
