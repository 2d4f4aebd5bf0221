"""Links that stand in one place of a template tend to lead to one kind of page.

That tells kinds apart where URLs do not, as with `/shirts.html` and `/blue-shirt.html`. A few
pages of a group then show where all of its links lead.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from redundancy_spiders.learning.sampling.templates import signature
from redundancy_spiders.learning.sampling.url_pool import UrlEntry, UrlPool
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element

_PLACE_DEPTH = 3
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_WEIGHT_OF_A_CARD = 3.0
_WEIGHT_IN_A_MARGIN = 0.5
_MENU_SHARE = 0.75


class LinkPosition(NamedTuple):
    path: str = ""
    weight: float = 1
    """A picture or a heading is how a list shows a record, and a footer shows none."""


CardLinks: TypeAlias = dict[LinkPosition, dict[str, Element]]

_places: WeakKeyDictionary[Page, dict[str, set[LinkPosition]]] = WeakKeyDictionary()
_cards: WeakKeyDictionary[Page, list[str]] = WeakKeyDictionary()


class LinkGroups:
    """The URLs by their shape and the position of the link. One may be in several groups."""

    def __init__(self, entries: UrlPool, pages: Iterable[Page]) -> None:
        links = {page: places_of_links(page) for page in pages}
        places: dict[str, set[LinkPosition]] = defaultdict(set)
        for found in links.values():
            for url in found:
                places[url] |= found[url]
        self._pages = len(links)
        self._linked_from = Counter(url for found in links.values() for url in found)
        self._groups: dict[tuple[LinkPosition, str], list[UrlEntry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: (entry.shuffle_key, entry.url)):
            for place in sorted(places.get(entry.url) or [LinkPosition()]):
                self._groups[place, entry.shape].append(entry)

    def is_in_menu(self, url: str) -> bool:
        """Whether nearly every page links to it."""
        return self._linked_from[url] >= max(2, _MENU_SHARE * (self._pages - 1))

    def in_turns(self, read: Collection[str]) -> list[UrlEntry]:
        """The unread URLs. Each group has its turns, and a large one more than a small one."""
        turns: dict[UrlEntry, float] = {}
        for (place, _), entries in self._groups.items():
            unread = [entry for entry in entries if entry.url not in read]
            share = place.weight * math.sqrt(len(entries))
            for taken, entry in enumerate(unread, start=len(entries) - len(unread) + 1):
                turns[entry] = min(taken / share, turns.get(entry, math.inf))
        return sorted(turns, key=turns.__getitem__)

    def chances(self, read: Collection[str], hits: Collection[str]) -> dict[UrlEntry, float]:
        """How likely each unread URL is to be a hit, going by the read ones of its groups."""
        chances: dict[UrlEntry, float] = {}
        for entries in self._groups.values():
            tried = [entry.url in hits for entry in entries if entry.url in read]
            if any(tried):
                chance = sum(tried) / len(tried)
                unread = (entry for entry in entries if entry.url not in read)
                chances |= {entry: max(chance, chances.get(entry, 0)) for entry in unread}
        return chances


def places_of_links(page: Page) -> dict[str, set[LinkPosition]]:
    if page not in _places:
        places: dict[str, set[LinkPosition]] = defaultdict(set)
        for url, _, place in _links(page):
            places[url].add(place)
        _places[page] = dict(places)
    return _places[page]


def card_links(page: Page, boxed: Container[Element] | None = None) -> CardLinks:
    """For each place of links with a picture or a heading, those links by their URLs.

    With `boxed`, the links of side boxes, those count too, and so does any link in a margin.
    """
    weights = [_WEIGHT_OF_A_CARD] if boxed is None else [_WEIGHT_OF_A_CARD, _WEIGHT_IN_A_MARGIN]
    groups: CardLinks = defaultdict(dict)
    for url, link, place in _links(page):
        if (place.weight in weights or link in (boxed or ())) and url != page.url:
            groups[place].setdefault(url, link)
    return dict(groups)


def cards_on(page: Page) -> list[str]:
    """The URLs of a page's largest group of cards."""
    if page not in _cards:
        _cards[page] = max(map(list, card_links(page).values()), key=len, default=[])
    return _cards[page]


def _links(page: Page) -> Iterator[tuple[str, Element, LinkPosition]]:
    for link in page.root.iterfind(".//a[@href]"):
        target = link.get("href", "").partition("#")[0]
        if target and (url := page.absolute(target)):
            above = list(islice(link.iterancestors(), _PLACE_DEPTH))
            is_view = "?" in url and url.partition("?")[0] == page.url.partition("?")[0]
            path = "/".join(map(signature, [link, *above]))
            yield url, link, LinkPosition(path, _weight(link, above, is_view))


def _weight(link: Element, above: Iterable[Element], is_view: bool) -> float:
    """A link to the same address with another query mostly sorts or filters the page."""
    if any(True for _ in link.iterancestors("footer", "aside")):
        return _WEIGHT_IN_A_MARGIN
    is_heading = any(element.tag in _HEADINGS for element in above)
    is_card = is_heading or any(True for _ in link.iter("img", *_HEADINGS))
    if is_card and not any(True for _ in link.iterancestors("nav")):
        return _WEIGHT_OF_A_CARD
    return _WEIGHT_IN_A_MARGIN if is_view else 1
