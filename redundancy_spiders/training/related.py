"""Keeping a "related" box out of a table. Its names and prices are those of other records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.training.link_groups import card_links
from redundancy_spiders.wrappers.recognition import url_shape

_FILLER = "…"
_STRUCTURAL = ("class", "id", "itemprop")


def without_related(page: Page, shapes: Container[str]) -> Page:
    """A copy in which the cards that lead to URLs of these shapes say nothing.

    A constant is never taken for a column. The cards' elements stay, so a rule that is learned on
    the copy still has to pass them by.
    """
    copy = replace(page, root=deepcopy(page.root))
    groups = (
        {u: link for u, link in each.items() if url_shape(u) in shapes}
        for each in card_links(copy, with_margins=True)
    )
    cards = [card for links in groups if len(links) > 1 for card in _cards(list(links.values()))]
    for card in cards:
        _blank(card)
    return replace(page, root=copy.root) if cards else page


def _cards(links: Sequence[Element]) -> Iterator[Element]:
    """The largest element around each link that holds no other of them, nor the page's heading."""
    holding = Counter(element for link in links for element in link.iterancestors())
    for link in links:
        card = link
        for above in link.iterancestors():
            if holding[above] > 1 or above.find(".//h1") is not None:
                break
            card = above
        yield card


def _blank(card: Element) -> None:
    for element in card.iter(etree.Element):
        if element.text and element.text.strip():
            element.text = _FILLER
        if element is not card and element.tail and element.tail.strip():
            element.tail = _FILLER
        for name in set(element.keys()).difference(_STRUCTURAL):
            if name.replace("-", "").isalnum():  # lxml reads names that it refuses to write.
                element.set(name, "")
