"""Keeping a "related" box out of a table. Its names and prices are those of other records."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile
from statistics import fmean

from lxml import etree

from redundancy_spiders.learning.sampling.link_groups import CardLinks, LinkPosition, card_links
from redundancy_spiders.learning.sampling.templates import signature
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, text_of
from redundancy_spiders.wrappers.recognition import canonical_url, url_shape

_FILLER = "…"
_STRUCTURAL = ("class", "id", "itemprop")
_OFTEN = 0.25
_HEADING = etree.XPath("normalize-space(//h1)", smart_strings=False)
_CAPTIONS = ("h2", "h3", "h4", "h5", "h6")
_TEXTS_BESIDE_LINKS = etree.XPath(
    ".//text()[string-length(normalize-space()) > 1][not(ancestor::a)]"
    " | descendant-or-self::a[count(*) > 1]"
)
_IS_PROSE = etree.XPath("boolean(parent::p/text()[string-length(normalize-space()) > 40])")
_SIDE_BOX = re.compile(r"(?:^|\s)(?:side-?bar|related|similar|recommend|complementary)", re.I)


def without_related(
    pages: Sequence[Page],
    alike: Sequence[Page],
    unlike: Sequence[Page] = (),
    records: Iterable[str] = (),
) -> list[Page]:
    """Copies in which the cards that lead to more pages of their kind say nothing.

    `alike` and `unlike` are the pages known to be of that kind, and of others. `records` are the
    URLs of more of that kind. A constant is never taken for a column. The cards' elements stay, so
    a rule that is learned on a copy still has to pass them by.
    """
    shapes = _shapes(alike) - _shapes(unlike)
    links = {page: card_links(page, _links_in_side_boxes(page)) for page in {*pages, *alike}}
    places = _places_that_name({page: links[page] for page in alike})
    known = {*records, *(page.url for page in alike)}
    cards = {page: _related_links(links[page], shapes, places) for page in pages}
    headings = Counter(
        text for page in links for text in set(map(text_of, page.root.iter(*_CAPTIONS)))
    )
    captions = {text for text, count in headings.items() if count > 1}
    return [_without_cards(page, cards[page], known, captions) for page in pages]


def _shapes(pages: Sequence[Page]) -> set[str]:
    """A saved page's links are spelled like its canonical URL, and not like its file's name."""
    return {url_shape(url) for page in pages for url in (page.url, canonical_url(page)) if url}


def _links_in_side_boxes(page: Page) -> set[Element]:
    """Those in elements whose class, id or role says what `aside` would."""
    named = (
        element
        for element in page.root.iter("div", "section", "td", "ul")
        if any(_SIDE_BOX.search(element.get(name, "")) for name in ("class", "id", "role"))
    )
    return {link for box in named if box.find(".//h1") is None for link in box.iter("a")}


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


def _related_links(
    found: CardLinks, shapes: Container[str], places: Container[LinkPosition]
) -> list[list[Element]]:
    return [
        [link for url, link in links.items() if place in places or url_shape(url) in shapes]
        for place, links in found.items()
    ]


def _without_cards(
    page: Page, groups: Sequence[Sequence[Element]], known: Container[str], captions: Container[str]
) -> Page:
    cards = {card for links in groups if len(links) > 1 for card in _cards(links)}
    to_records = (
        link
        for link in page.root.iterfind(".//a[@href]")
        if (url := page.absolute(link.get("href", ""))) in known and url != page.url
    )
    for link in (*(links[0] for links in groups if len(links) == 1), *to_records):
        cards.update(_captioned_cards(link, captions))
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


def _captioned_cards(link: Element, captions: Container[str]) -> list[Element]:
    """All that follows a heading such as "Recently viewed", if that starts with the link's card.

    A link that has nothing beside it is a value under its label, as a film's sequel is.
    """
    card = link
    while (before := _shown_before(card)) is None:
        parent = card.getparent()
        if parent is None or (parent.text or "").strip():
            return []
        card = parent
    is_captioned = text_of(before) in captions and not (before.tail or "").strip()
    if not is_captioned or card.find(".//h1") is not None:
        return []
    alike = takewhile(lambda each: signature(each) == signature(card), card.itersiblings("*"))
    cards = [card, *alike]
    has_details = any(_TEXTS_BESIDE_LINKS(card) for card in cards)
    is_own_title = text_of(link) == _HEADING(link)
    return cards if has_details and not is_own_title and not _IS_PROSE(link) else []


def _shown_before(element: Element) -> Element | None:
    """The nearest sibling before it that has any text."""
    shown = (
        each
        for each in element.itersiblings("*", preceding=True)
        if (each.tail or "").strip() or (each.tag not in UNSEEN_TAGS and text_of(each))
    )
    return next(shown, None)


def _blank(card: Element) -> None:
    for element in card.iter(etree.Element):
        if element.text and element.text.strip():
            element.text = _FILLER
        if element is not card and element.tail and element.tail.strip():
            element.tail = _FILLER
        for name in set(element.keys()).difference(_STRUCTURAL):
            if name.replace("-", "").isalnum():  # lxml reads names that it refuses to write.
                element.set(name, "")
