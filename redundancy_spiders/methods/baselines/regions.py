"""Runs of records, and the choice among the many that a page has."""

from __future__ import annotations

from collections.abc import Iterable
from statistics import median_low
from typing import TypeAlias

from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, text_nodes, text_of

Siblings: TypeAlias = list[Element]
"""The elements of one record."""
Region: TypeAlias = list[Siblings]


def children_of(element: Element) -> list[Element]:
    return [child for child in element.iterchildren("*") if child.tag not in UNSEEN_TAGS]


def text_in(siblings: Siblings) -> str:
    return "\n".join(f"{text_of(row)} {row.tail or ''}" for row in siblings)


def main_region(regions: Iterable[Region]) -> Region:
    """The region whose typical record, times the number of further records, shows most.

    Menus repeat too, and neither baseline says which region holds the results. A record shows
    several texts, where an entry of a menu shows one, and a spacer none.
    """
    shown = ([siblings for siblings in region if _texts(siblings)] for region in regions)
    return max(filter(None, shown), key=_prominence, default=[])


def _prominence(region: Region) -> tuple[bool, int]:
    texts = list(map(_texts, region))
    has_fields = len(region) > 1 and median_low(map(len, texts)) > 1
    return has_fields, (len(region) - 1) * median_low(len("".join(each)) for each in texts)


def _texts(siblings: Siblings) -> list[str]:
    return [node.text for row in siblings for node in text_nodes(row)]
