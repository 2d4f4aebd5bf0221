"""What can be read at the spot that a person points at, and the plainest rules that read it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from msgspec.structs import replace

from redundancy_spiders.pages.generated_names import is_generated
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pages.paths import indexed_step, lineage, literal, name_test
from redundancy_spiders.pages.pictures import PICTURE_TAGS, picture_url
from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.wrappers.paths import JsonPath, documents, members, scalar_text
from redundancy_spiders.wrappers.places import Places, Spot
from redundancy_spiders.wrappers.records import Records, leads_to_page
from redundancy_spiders.wrappers.rules import Rule, refine, select_elements
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import After, Before

TEXT, LINK, PICTURE = "text", "link", "picture"

_PLAIN_ATTRIBUTE = re.compile(r"(?!on|style$|href$|src$|srcset$)[a-z][\w-]*", re.ASCII)
_PLAIN_WORDS = re.compile(r"[a-z]{3,}(?:[_-]+[a-z]{2,})?", re.IGNORECASE)
_MARK = re.compile(r"\w+|[^\w\s]")


class Aspect(NamedTuple):
    """One thing to take from a spot."""

    key: str
    """`text`, `link`, `picture`, or an attribute's name after `@`."""
    spot: Spot
    value: str
    attribute: str | None = None


def data_of(page: Page, records: Records | None) -> str | None:
    """The JSON that a page's records are read from, or None if they are read from its markup."""
    return records.data if records and records.are_json else JSON if page.is_json else None


def aspects_at(spot: Spot, page: Page, records: Records | None, places: Places) -> list[Aspect]:
    """The likeliest first. All are inside the spot's record."""
    if isinstance(spot, tuple):
        value: Any = reduce(getitem, spot, documents(data_of(page, records), page.root))  # type: ignore[arg-type]
        return [Aspect(TEXT, spot, t) for t in refine(list(map(scalar_text, members([value]))))[:1]]
    position = places.position_of(spot)
    found = (each for each in _aspects(spot) if each.value)
    return [each for each in found if places.position_of(each.spot) == position]


def _aspects(element: Element) -> Iterator[Aspect]:
    if element.tag not in PICTURE_TAGS:
        yield from (Aspect(TEXT, element, text) for text in refine([seen_text(element)]))
    for picture in select_elements("(descendant-or-self::img)[1]", element):
        yield Aspect(PICTURE, picture, picture_url(picture))
    for link in select_elements("(ancestor-or-self::a[@href] | .//a[@href])[1]", element):
        if leads_to_page(href := link.get("href", "")) or href.startswith(("mailto:", "tel:")):
            yield Aspect(LINK, link, href.strip(), "href")
    for name, value in element.items():
        if _PLAIN_ATTRIBUTE.fullmatch(name):
            yield Aspect(f"@{name}", element, squeeze(value), name)


def plain_rules(aspect: Aspect, places: Places, data: str | None, position: int) -> list[Rule]:
    """Rules that follow the way from the record down to the spot: by classes, then by position."""
    if isinstance(aspect.spot, tuple):
        record = places.of_record(position).paths
        keys = _keys(aspect.spot[len(record[0]) if record else 0 :])
        return [Rule(data=None if record else data, path=keys)] if keys else []
    node, element = places.as_read(aspect.spot)
    way = lineage(element, node)
    ending = [f"@{aspect.attribute}"] if aspect.attribute else []
    xpaths = ("/".join([".", *map(step, way), *ending]) for step in (_classed_step, indexed_step))
    return [Rule(xpath, as_seen=not ending) for xpath in xpaths]


def cut_to(rule: Rule, whole: str, part: str) -> Rule:
    """The rule with steps that cut at the words or marks on either side of a part of its text."""
    before, _, after = whole.partition(part)
    steps: list[Step] = [After(mark) for mark in _MARK.findall(before)[-1:]]
    steps += [Before(mark) for mark in _MARK.findall(after)[:1]]
    return replace(rule, steps=tuple(steps))


def suggested_name(aspect: Aspect, kind: str) -> str:
    """What the markup or the JSON calls a spot, or else what it holds."""
    if isinstance(aspect.spot, tuple):
        return "_".join(_keys(aspect.spot)[-1:]) or kind
    if aspect.key != TEXT:
        return {LINK: "address", PICTURE: "image"}.get(aspect.key) or aspect.key[1:]
    words = (word for name in ("itemprop", "class") for word in aspect.spot.get(name, "").split())
    return next(filter(_PLAIN_WORDS.fullmatch, words), kind)


def overlap(one: Spot, other: Spot) -> bool:
    """Whether one is the other, or holds it."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return one[: len(other)] == other[: len(one)]
    if isinstance(one, tuple) or isinstance(other, tuple):
        return False
    return one is other or one in other.iterancestors() or other in one.iterancestors()


def _keys(path: JsonPath) -> tuple[str, ...]:
    return tuple(step for step in path if isinstance(step, str))


def _classed_step(element: Element) -> str:
    names = element.get("class", "").split()
    if not (name := next((name for name in names if not is_generated(name)), None)):
        return name_test(element) + ("" if names else "[not(@class)]")
    return f"{name_test(element)}[contains(concat(' ', @class, ' '), {literal(f' {name} ')})]"
