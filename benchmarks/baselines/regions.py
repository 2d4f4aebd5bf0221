"""Runs of records, and the choice among the many that a page has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import median_low
from typing import TypeAlias

from redundancy_spiders.pages.paths import tag_path
from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, text_nodes, text_of

Siblings: TypeAlias = list[Element]
"""The elements of one record."""
Region: TypeAlias = list[Siblings]


def children_of(element: Element) -> list[Element]:
    return [child for child in element.iterchildren("*") if child.tag not in UNSEEN_TAGS]


def text_in(siblings: Siblings) -> str:
    return "\n".join(f"{text_of(row)} {row.tail or ''}" for row in siblings)


def typical(region: Region) -> Siblings:
    """The record with the median number of texts."""
    return sorted(region, key=lambda record: len(_texts(record)))[len(region) // 2]


def joined(
    regions: Iterable[Region], alike: Callable[[Siblings, Siblings], bool], least: int
) -> list[Region]:
    """One region for all those on one index-free path whose typical records are alike.

    They are the blocks of one list. A region of fewer than `least` records is no block, but more
    likely the halves of a record. Records without text are spacers, and are left out.
    """
    lists: defaultdict[tuple[str, int], list[tuple[Siblings, Region]]] = defaultdict(list)
    short: list[Region] = []
    for region in regions:
        shown = [record for record in region if _texts(record)]
        if 0 < len(shown) < least:
            short.append(shown)
        elif shown:
            usual = typical(shown)
            on_path = lists[tag_path(usual[0]), len(usual)]
            if earlier := next((each for other, each in on_path if alike(usual, other)), None):
                earlier += shown
            else:
                on_path.append((usual, shown))
    return [*(region for on_path in lists.values() for _, region in on_path), *short]


def main_region(regions: Iterable[Region]) -> Region:
    """The region whose typical record, times the number of further records, shows most.

    Menus repeat too, and neither baseline says which region holds the results. A record shows
    several texts, where an entry of a menu shows one.
    """
    return max(regions, key=_prominence, default=[])


def _prominence(region: Region) -> tuple[bool, int]:
    texts = list(map(_texts, region))
    has_fields = len(region) > 1 and median_low(map(len, texts)) > 1
    return has_fields, (len(region) - 1) * median_low(len("".join(each)) for each in texts)


def _texts(siblings: Siblings) -> list[str]:
    return [node.text for row in siblings for node in text_nodes(row)]
