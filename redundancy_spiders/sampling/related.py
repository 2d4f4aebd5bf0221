"""Keeping a "related" box out of a table. Its names and prices are those of other records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from statistics import fmean

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sampling.link_groups import CardLinks, LinkPosition, card_links
from redundancy_spiders.wrappers.recognition import url_shape

_FILLER = "…"
_STRUCTURAL = ("class", "id", "itemprop")
_OFTEN = 0.25
_HEADING = etree.XPath("normalize-space(//h1)", smart_strings=False)
_CANONICAL = etree.XPath("//link[@rel='canonical']/@href")


def without_related(
    pages: Sequence[Page], alike: Sequence[Page], unlike: Sequence[Page] = ()
) -> list[Page]:
    """Copies in which the cards that lead to more pages of their kind say nothing.

    `alike` and `unlike` are the pages known to be of that kind, and of others. A constant is never
    taken for a column. The cards' elements stay, so a rule that is learned on a copy still has to
    pass them by.
    """
    shapes = _shapes(alike) - _shapes(unlike)
    links = {page: card_links(page, with_margins=True) for page in {*pages, *alike}}
    places = _places_that_name({page: links[page] for page in alike})
    return [_without_cards(page, links[page], shapes, places) for page in pages]


def _shapes(pages: Sequence[Page]) -> set[str]:
    """A saved page's links are spelled like its canonical URL, and not like its file's name."""
    canonical = (page.absolute(str(href)) for page in pages for href in _CANONICAL(page.root))
    return {url_shape(url) for url in (*(page.url for page in pages), *canonical) if url}


def _places_that_name(pages: Mapping[Page, CardLinks]) -> set[LinkPosition]:
    """The places of cards that often bear the heading of another of the pages."""
    headings = {_HEADING(page.root) for page in pages} - {""}
    verdicts: dict[LinkPosition, list[bool]] = defaultdict(list)
    for page in pages:
        others = headings - {_HEADING(page.root)}
        for place, links in pages[page].items():
            for link in links.values():
                texts = (" ".join(str(text).split()) for text in link.itertext())
                verdicts[place].append(not others.isdisjoint(texts))
    return {place for place, named in verdicts.items() if fmean(named) >= _OFTEN}


def _without_cards(
    page: Page, found: CardLinks, shapes: Container[str], places: Container[LinkPosition]
) -> Page:
    groups = (
        [link for url, link in links.items() if place in places or url_shape(url) in shapes]
        for place, links in found.items()
    )
    cards = {card for links in groups if len(links) > 1 for card in _cards(links)}
    if not cards:
        return page
    root = deepcopy(page.root)
    for original, copy in zip(page.root.iter(), root.iter(), strict=True):
        if original in cards:
            _blank(copy)
    return replace(page, root=root)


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
