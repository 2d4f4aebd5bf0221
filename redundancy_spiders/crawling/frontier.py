"""Which links of a live site come first, and which lead nowhere and are left."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from redundancy_spiders.crawling.misses import MissReason
from redundancy_spiders.pages.sessions import TOKEN
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination.numbers import is_page_number
from redundancy_spiders.sites.urls import shape_of

BARREN_PAGES = 200
"""A series is given up after this many of its pages in a row have led to nothing new."""
BARREN_TRIES = 10
"""So is a sorting or a filter, such as `colour=red`. One that was ever of use gets more."""
BARREN_CRAWL = 1000
"""So is the search far from any record, and the hope that a shape of URL gives records."""

_BARREN_EVERYWHERE = 10 * BARREN_CRAWL
_TRIES_OF_A_USEFUL_FIELD = 50
_FAR = 3  # Barren pages between a link and the last page that gave something.
_SHAPES_A_LINK_CREDITS = 3
_MARKS_IN_A_TRAIL = 16
_MOST_EQUAL_FOLDERS = 3  # More, as in /a/b/a/b/a/b/a, come of a relative link that never fails.
_FRUITFUL_PRIORITY = 10  # Above what redirects add and retries take away.
_VARYING = re.compile(rf"=[^&]*|{TOKEN.pattern}|\d+")


class LinkPath(NamedTuple):
    """How the crawl came to a URL. Its fields are keys of the request's meta."""

    trail: Sequence[bytes] = ()
    """The last few series and fields on the way. They share the credit for what is found."""
    fields: Sequence[bytes] = ()
    """The sortings and filters that the link switches on."""
    distance: int = 0
    """How many pages in a row on the way gave nothing new."""

    @classmethod
    def of(cls, meta: dict[str, Any]) -> LinkPath:
        return cls(**{name: meta[name] for name in cls._fields if name in meta})


class Frontier:
    """Spends requests where records come from, so that every crawl ends.

    A page earns credit when it gives a new record, or links to new URLs of a fruitful shape: one
    that gave records at training or does so now. Three things are given up after too long a run
    without credit: a series, which is the URLs that differ only in numbers, tokens and query
    values; a field of a query that sorts or filters; and the search far from any record.
    """

    def __init__(self, learned: Iterable[str]) -> None:
        self._fruitful_shapes = set(learned)
        self._barren: Counter[bytes] = Counter()
        self._barren_shapes: Counter[str] = Counter()
        self._barren_afar = 0
        self._useful: set[bytes] = set()
        self._leads: set[bytes] = set()
        self._credits: Counter[bytes] = Counter()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A job that an earlier release paused knows less."""
        vars(self).update({k: state.get(k, fresh) for k, fresh in vars(Frontier(())).items()})

    def is_fruitful(self, url: str) -> bool:
        return shape_of(url) in self._fruitful_shapes

    @property
    def fruitful_shapes(self) -> set[str]:
        return self._fruitful_shapes

    def priority(self, url: str, way: LinkPath) -> int:
        """Records come first, and other views of a page that has given something come last.

        Otherwise the crawl goes deep, so that a hub earns its credit before the next is tried.
        """
        is_other_view = bool(way.fields) and not way.distance
        return _FRUITFUL_PRIORITY * self.is_fruitful(url) - is_other_view

    def refusal(self, url: str, way: LinkPath) -> MissReason | None:
        """Why a URL whose turn has come is not worth its request. If it is, it counts as tried."""
        shape = shape_of(url)
        self._barren_shapes[shape] += shape in self._fruitful_shapes
        if way.fields and all(map(self._is_useless, way.fields)):
            return MissReason.NOTHING_NEW
        if self._is_endless(url, way):
            return MissReason.ENDLESS
        self._barren.update([_series(url), _section(url), *way.fields])
        self._barren_afar += way.distance >= _FAR
        return None

    def visit(
        self, url: str, way: LinkPath, links: Iterable[str], has_new_records: bool
    ) -> LinkPath:
        """Note a page and its links, and return the way to those."""
        marks = [_series(url), _section(url), *way.fields]
        trail = [*(mark for mark in way.trail if mark not in marks), *marks][-_MARKS_IN_A_TRAIL:]
        if has_new_records:
            self._fruitful_shapes.add(shape_of(url))
            del self._barren_shapes[shape_of(url)]
        if self._count_record_links(url, links) or has_new_records:
            for mark in trail:
                del self._barren[mark]
            self._useful.update(way.fields)
            self._barren_afar = 0
            return LinkPath(trail)
        return LinkPath(trail, distance=way.distance + 1)

    def _count_record_links(self, url: str, links: Iterable[str]) -> int:
        """How many links promise a record, and are new to pages of this one's kind."""
        own_shape, found = shape_of(url), 0
        kind = own_shape.partition("?")[0]
        for link in links:
            shape = shape_of(link)
            if shape not in self._fruitful_shapes or self._barren_shapes[shape] >= BARREN_CRAWL:
                continue
            link_key, target = urls.digest(kind, link), urls.digest(link)
            is_new = link_key not in self._leads and self._credits[target] < _SHAPES_A_LINK_CREDITS
            if is_new and shape != own_shape and not _refines(url, link):
                self._leads.add(link_key)
                self._credits[target] += 1
                found += 1
        return found

    def _is_useless(self, field: bytes) -> bool:
        tries = _TRIES_OF_A_USEFUL_FIELD if field in self._useful else BARREN_TRIES
        return self._barren[field] >= tries

    def _is_endless(self, url: str, way: LinkPath) -> bool:
        parts = urls.address_of(url).split("/")
        folders = Counter(part for part in parts if part.strip("0123456789"))
        if max(folders.values()) > _MOST_EQUAL_FOLDERS:
            return True
        if way.distance >= _FAR and self._barren_afar >= BARREN_CRAWL:
            is_unexplored = self._barren[_section(url)] < BARREN_TRIES
            if not is_unexplored or self._barren_afar >= _BARREN_EVERYWHERE:
                return True
        if way.distance < _FAR and self.is_fruitful(url):
            # A list may well name many empty pages before a full one.
            return way.distance > 1 and self._barren_shapes[shape_of(url)] >= BARREN_CRAWL
        return self._barren[_series(url)] >= BARREN_PAGES


def switched_fields(page_url: str, link: str) -> list[bytes]:
    """The fields by which a link asks for its own page again, sorted or filtered."""
    if not _refines(page_url, link):
        return []
    fields = urls.fields_of(link) - urls.fields_of(page_url)
    kind = shape_of(urls.address_of(link))
    return [urls.digest(kind, field) for field in sorted(fields) if not is_page_number(field)]


def _refines(page_url: str, link: str) -> bool:
    """Whether a link is to the same address, and keeps its parameters but for the page number."""
    if "?" not in link or urls.address_of(link) != urls.address_of(page_url):
        return False
    return not urls.keys_of(page_url) - urls.keys_of(link) - urls.keys_of(page_url, is_page_number)


def _section(url: str) -> bytes:
    """The first folder and the depth: a rough kind, for pages whose names are words."""
    parts = shape_of(url).partition("?")[0].split("/")
    return urls.digest(parts[1], str(len(parts)))


def _series(url: str) -> bytes:
    return urls.digest(_VARYING.sub("*", url))
