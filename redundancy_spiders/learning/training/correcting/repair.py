"""Judging the wrapper that was learned for a redesigned site against the old one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from redundancy_spiders.learning.training.baseline import joined_rows
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.baseline import DriftCheck
from redundancy_spiders.wrappers.engine import Item
from redundancy_spiders.wrappers.model import Follow, Wrapper
from redundancy_spiders.wrappers.recognition import PageTest

_CLEARLY_BETTER = 0.1
_WORTH_OF_UNKNOWN = 0.4
"""What a value counts for when no known record has it. A known value counts 1."""


@dataclass(frozen=True)
class WrapperComparison:
    """How the old and the new wrapper do on the site as it is now. A score is from 0 to 1."""

    old_scores: Mapping[str, float]
    new_scores: Mapping[str, float]
    merged: Wrapper
    """The new wrapper, with the old rules of each attribute for which they are still as good."""
    alarm: str | None
    """What a crawl with the old wrapper would report."""
    is_better: bool


def compare(
    old: Wrapper,
    new: Wrapper,
    pages: Sequence[Page],
    domain: Domain,
    linked: Mapping[str, Page] | None = None,
) -> WrapperComparison:
    """Judge both wrappers by the known records, on the pages that the new one is for.

    An attribute's score is the share of records that get a value, where a known value counts more.
    Its old rules stay unless the new ones are clearly better. The new wrapper is better only if
    some attribute clearly gains and some item is a known record, so a login wall repairs nothing.
    """
    extract = partial(joined_rows, linked=linked or {})
    known = {name: _keys(domain, name) for name in old.attributes}
    old_items, new_items = ([extract(each, page) for page in pages] for each in (old, new))
    total = max(sum(map(len, old_items)), sum(map(len, new_items)))

    def scores(items: Sequence[Sequence[Item]]) -> dict[str, float]:
        flat = [item for found in items for item in found]
        return {n: sum(_worth(item.get(n), known[n]) for item in flat) / total for n in known}

    old_scores, new_scores = scores(old_items), scores(new_items)
    # A changed page test must not cost an attribute the rules that still work.
    follow = Follow(old.followed) if old.follow and new.follow else None
    untested = structs.replace(old, pages=PageTest(), records=new.records, follow=follow)
    rule_scores = scores([extract(untested, page) for page in pages])
    fields = {}
    for name, field in old.attributes.items():
        is_followed = name in new.followed or (bool(new.follow) and name in new.missing)
        is_in_place = is_followed if name in old.followed else name not in new.followed
        is_as_good = rule_scores[name] + _CLEARLY_BETTER > new_scores[name]
        # Training has weighed the old rules of a corrected attribute already, by the corrections.
        if is_in_place and rule_scores[name] > 0 and is_as_good and name not in old.corrected:
            fields[name], new_scores[name] = field, rule_scores[name]
        elif name in new.attributes:
            fields[name] = new.attributes[name]
    missing = {name: why for name, why in (old.missing | new.missing).items() if name not in fields}
    followed = tuple(
        name for name in fields if name in (new if name in new.attributes else old).followed
    )
    follow = structs.replace(new.follow, attributes=followed) if new.follow and followed else None
    merged = structs.replace(
        new, attributes=fields, missing=missing, follow=follow, examples=old.examples
    )

    has_gained = any(new_scores[name] >= old_scores[name] + _CLEARLY_BETTER for name in known)
    is_grounded = any(_is_known(item, known) for found in new_items for item in found)
    alarm = _alarm(old, pages, old_items)
    return WrapperComparison(old_scores, new_scores, merged, alarm, has_gained and is_grounded)


def _keys(domain: Domain, name: str) -> set[str]:
    readings = (read(domain.attributes[name].type, text) for text in domain.known_values(name))
    return {name_key(str(reading.value)) for reading in readings if reading}


def _worth(value: object, known: set[str]) -> float:
    if value is None:
        return 0
    values = value if isinstance(value, list) else [value]
    share = sum(name_key(str(each)) in known for each in values) / len(values)
    return _WORTH_OF_UNKNOWN + (1 - _WORTH_OF_UNKNOWN) * share


def _is_known(item: Item, known: Mapping[str, set[str]]) -> bool:
    """Whether an item has two known values. Another site, or a login wall, gives no such item."""
    agreeing = sum(_worth(item.get(name), keys) > _WORTH_OF_UNKNOWN for name, keys in known.items())
    return agreeing >= min(2, len(known))


def _alarm(wrapper: Wrapper, pages: Sequence[Page], items: Sequence[Sequence[Item]]) -> str | None:
    if not any(items):
        return "no page matches it"
    check = DriftCheck(wrapper.baseline, wrapper.attributes)
    for page, found in zip(pages, items, strict=True):
        check.add_page(page.url, bool(found))
        for item in found:
            check.add_item(item)
    return check.alarm()
