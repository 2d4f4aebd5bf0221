"""Links that stand in one place of a template tend to lead to one kind of page.

That tells kinds apart where URLs do not, as with `/shirts.html` and `/blue-shirt.html`. A few
pages of a group then show where all of its links lead.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.training.leads import Lead, Leads
from redundancy_spiders.training.templates import signature

_PLACE_DEPTH = 3
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_WEIGHT_OF_A_CARD = 3.0
_WEIGHT_IN_A_MARGIN = 0.5
_MENU_SHARE = 0.75


class Place(NamedTuple):
    path: str = ""
    weight: float = 1
    """A picture or a heading is how a list shows a record, and a footer shows none."""


_places: WeakKeyDictionary[Page, dict[str, set[Place]]] = WeakKeyDictionary()
_cards: WeakKeyDictionary[Page, list[str]] = WeakKeyDictionary()


class LinkGroups:
    """The leads by the place of the link and the shape of the URL. One may be in several groups."""

    def __init__(self, leads: Leads, pages: Iterable[Page]) -> None:
        links = {page: places_of_links(page) for page in pages}
        places: dict[str, set[Place]] = defaultdict(set)
        for found in links.values():
            for url in found:
                places[url] |= found[url]
        self._pages = len(links)
        self._linked_from = Counter(url for found in links.values() for url in found)
        self._groups: dict[tuple[Place, str], list[Lead]] = defaultdict(list)
        for lead in sorted(leads, key=lambda lead: (lead.lot, lead.url)):
            for place in sorted(places.get(lead.url) or [Place()]):
                self._groups[place, lead.shape].append(lead)

    def is_in_menu(self, url: str) -> bool:
        """Whether nearly every page links to it."""
        return self._linked_from[url] >= max(2, _MENU_SHARE * (self._pages - 1))

    def in_turns(self, read: Collection[str]) -> list[Lead]:
        """The unread leads. Each group has its turns, and a large one more than a small one."""
        turns: dict[Lead, float] = {}
        for (place, _), leads in self._groups.items():
            unread = [lead for lead in leads if lead.url not in read]
            share = place.weight * math.sqrt(len(leads))
            for taken, lead in enumerate(unread, start=len(leads) - len(unread) + 1):
                turns[lead] = min(taken / share, turns.get(lead, math.inf))
        return sorted(turns, key=turns.__getitem__)

    def chances(self, read: Collection[str], hits: Collection[str]) -> dict[Lead, float]:
        """How likely each unread lead is to be a hit, going by the read ones of its groups."""
        chances: dict[Lead, float] = {}
        for leads in self._groups.values():
            tried = [lead.url in hits for lead in leads if lead.url in read]
            if any(tried):
                chance = sum(tried) / len(tried)
                unread = (lead for lead in leads if lead.url not in read)
                chances |= {lead: max(chance, chances.get(lead, 0)) for lead in unread}
        return chances


def places_of_links(page: Page) -> dict[str, set[Place]]:
    if page not in _places:
        places: dict[str, set[Place]] = defaultdict(set)
        for url, _, place in _links(page):
            places[url].add(place)
        _places[page] = dict(places)
    return _places[page]


def card_links(page: Page, with_margins: bool = False) -> list[dict[str, Element]]:
    """For each place of links with a picture or a heading, those links by their URLs."""
    weights = (_WEIGHT_OF_A_CARD, _WEIGHT_IN_A_MARGIN) if with_margins else (_WEIGHT_OF_A_CARD,)
    groups: dict[Place, dict[str, Element]] = defaultdict(dict)
    for url, link, place in _links(page):
        if place.weight in weights and url != page.url:
            groups[place].setdefault(url, link)
    return list(groups.values())


def cards_on(page: Page) -> list[str]:
    """The URLs of a page's largest group of cards."""
    if page not in _cards:
        _cards[page] = max(map(list, card_links(page)), key=len, default=[])
    return _cards[page]


def _links(page: Page) -> Iterator[tuple[str, Element, Place]]:
    for link in page.root.iterfind(".//a[@href]"):
        target = link.get("href", "").partition("#")[0]
        if target and (url := page.absolute(target)):
            above = list(islice(link.iterancestors(), _PLACE_DEPTH))
            is_view = "?" in url and url.partition("?")[0] == page.url.partition("?")[0]
            path = "/".join(map(signature, [link, *above]))
            yield url, link, Place(path, _weight(link, above, is_view))


def _weight(link: Element, above: Iterable[Element], is_view: bool) -> float:
    """A link to the same address with another query mostly sorts or filters the page."""
    if any(True for _ in link.iterancestors("footer", "aside")):
        return _WEIGHT_IN_A_MARGIN
    is_heading = any(element.tag in _HEADINGS for element in above)
    is_card = is_heading or any(True for _ in link.iter("img", *_HEADINGS))
    if is_card and not any(True for _ in link.iterancestors("nav")):
        return _WEIGHT_OF_A_CARD
    return _WEIGHT_IN_A_MARGIN if is_view else 1
