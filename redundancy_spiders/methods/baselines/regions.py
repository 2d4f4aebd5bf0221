"""Runs of records, and the choice among the many that a page has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, text_of

Rows: TypeAlias = list[Element]
"""The elements of one record."""
Region: TypeAlias = list[Rows]


def children_of(element: Element) -> list[Element]:
    return [child for child in element.iterchildren("*") if child.tag not in UNSEEN_TAGS]


def text_in(rows: Rows) -> str:
    return "\n".join(f"{text_of(row)} {row.tail or ''}" for row in rows)


def main_region(regions: Iterable[Region]) -> Region:
    """The region with the most text beyond its longest record.

    Menus repeat too, and neither baseline says which region holds the results.
    """

    def size(region: Region) -> int:
        lengths = [len(text_in(rows)) for rows in region]
        return sum(lengths) - max(lengths)

    return max(regions, key=size, default=[])
