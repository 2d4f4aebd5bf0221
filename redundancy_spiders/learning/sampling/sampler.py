"""Choosing which of a site's pages to read. The sampler says what it wants, and fetches nothing."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from redundancy_spiders.learning.sampling.details import (
    Division,
    TemplateEvidence,
    ranked_templates,
)
from redundancy_spiders.learning.sampling.headlines import HeadlineReader, url_names
from redundancy_spiders.learning.sampling.quotas import Quotas
from redundancy_spiders.learning.sampling.related import without_related
from redundancy_spiders.learning.sampling.url_pool import UrlEntry, UrlPool
from redundancy_spiders.learning.sampling.visits import Fetched
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.names import KnownNames

_TRIES_A_SHAPE = 2
_MOST_SHAPES = 15
_MOST_TEMPLATES = 5
_FEW = 3
_ENOUGH_TO_SETTLE = 24
_LATEST = 8
"""A sample has settled if its latest detail pages show nothing that the earlier ones lack."""
PATIENCE = 40
"""The pages in a row that may bring nothing before a live site is left alone."""


Stage: TypeAlias = Callable[[], list[UrlEntry]]


class Kind(NamedTuple):
    """Pages of one template that show records."""

    example: Page
    pages: int
    """How many the links seen so far suggest."""
    is_list: bool


class Sampler:
    """Call `wanted`, `offer` each of those URLs in that order, and repeat until none is wanted.

    Each round comes from the first stage that still has unread URLs: the user's own pages, pages
    whose links name known records, a few of each URL shape, other pages about the same entities,
    a spread by chance, and last the lists that may name more. What has been read is grouped by
    template after each round, which tells the detail pages from the rest.
    """

    takes_one_list = False
    """The start is a list of the records, and the rest of the site is of no concern."""

    def __init__(self, domain: Domain, known: KnownNames, quotas: Quotas, prefix: str) -> None:
        self.quotas = quotas
        self.pool = UrlPool(known, prefix)
        self.headlines = HeadlineReader()
        self.read: dict[str, Page | None] = {}
        """What each URL that was asked for gave."""
        self.examples: list[str] = []
        """The URLs that seeds gave."""
        self.cached: Container[str] = ()
        """The URLs that an earlier training fetched. No other is wanted if these will do."""
        self._domain = domain
        self._seeds = sum(record.from_seeds for record in known.records)
        self._records = len(known.records)
        self._records_at: Counter[str] = Counter()
        self._first: list[str] = []
        self._shared: list[UrlEntry] = []
        self._requested: list[UrlEntry] = []
        self._pages: dict[str | bytes, Page] = {}
        self._next_pages: dict[Page, str] = {}
        self._division: Division | None = None

    def start_at(self, url: str) -> None:
        self._first.append(url)

    def include(self, urls: Iterable[str]) -> None:
        """Read these pages too, whatever they turn out to be."""
        self._first += urls

    def add_examples(self, urls: Iterable[str]) -> None:
        """Seeds' own pages come first. A whole feed may be the seeds, so not all of them do."""
        self._records_at = Counter(urls)
        most = max(self.quotas.size // 2, min(self.quotas.size, _FEW))
        shuffled = sorted(self._records_at, key=lambda url: (self.pool.shuffle_key(url), url))
        self.examples = shuffled[:most]
        self._first[:0] = self.examples

    def add_link(self, url: str, text: str = "") -> None:
        self.pool.add_link(url, [text, *url_names(url)])

    def add_next_page(self, page: Page, url: str) -> None:
        self._next_pages[page] = url
        if page.is_json and len(self._next_pages) <= _FEW:  # No link leads there.
            self.add_link(url)

    def needs_sitemaps(self) -> bool:
        """They are the quickest way to the pages about known records."""
        return bool(self.read) and not self.is_api

    @property
    def is_api(self) -> bool:
        return bool(self._pages) and all(page.is_json for page in self._pages.values())

    def share(self, entries: Iterable[UrlEntry]) -> None:
        """Prefer these pages to others that match no record: other sites have their entities."""
        self._shared = list(entries)

    def request(self, names: Iterable[str]) -> None:
        """Add the pages about these entities to the sample, even if it is full."""
        more = [entry for entry in self.pool.naming(names) if entry not in self._requested]
        self._requested = [*self._requested, *more][: 2 * self.quotas.size]

    def wanted(self) -> list[str]:
        """The URLs of the next round, or none when the sample is complete."""
        room = min(self.quotas.round, self.quotas.budget - len(self.read))
        if room <= 0:
            return []
        urls = self._round(self._openings())
        if self.cached and not urls:
            urls = self._round(self._stages(), among=self.cached)
            if not urls and self._is_enough():
                return []
        return (urls or self._round(self._stages()))[:room]

    def offer(self, url: str, fetched: Fetched | None) -> Page | None:
        """Take what a wanted URL gave: a page, or None for an error or another kind of file."""
        self.read[url] = None
        if fetched is None:
            return None
        digest = hashlib.sha256(fetched.html.encode(errors="replace")).digest()
        page = self._pages.get(fetched.url) or self._pages.get(digest)
        if page is None:
            page = Page.shared(fetched.url, fetched.html)
            self._pages[fetched.url] = self._pages[digest] = page
            self._division = None
            if not self.pool[page.url].is_seen:
                self.pool.see(page.url, self.headlines.read(fetched.html), fetched.html)
        self.read[url] = page
        return page

    @property
    def pages(self) -> list[Page]:
        """Every distinct page that was read."""
        return list(dict.fromkeys(self._pages.values()))

    @property
    def division(self) -> Division:
        if self._division is None:
            matches = {p: m for p in self.pages if (m := self.pool[p.url].match) and m.is_sure}
            # A page that several seeds came from is a list of them.
            single = (self.pool[url] for url in self.examples if self._records_at[url] == 1)
            self._division = self._divide(
                ranked_templates(self.pages, matches, self._pages_of(single), self._domain)
            )
        return self._division

    def result_pages(self, method: str) -> list[Page]:
        """The pages to learn a list's records from, or none if detail pages are to be learned."""
        return self.division.result_pages(method)

    def found(self) -> str:
        """What has been found so far, in a few words."""
        pages = self.division.detail_pages
        if self.result_pages("auto"):
            return "lists of records"
        if not any(each.is_convincing or len(pages) >= _FEW for each in self.division.details):
            return "no records yet"
        found = f"{len(pages):,} with a record each"
        if known := sum(map(self.is_known, pages)):
            found += f", {known:,} of them known"
        return found

    def other_kinds(self) -> list[Kind]:
        """The kinds of record that were seen and not taken, the largest first."""
        return []

    def why_no_records(self) -> str | None:
        """Why the pages that were read give no sample."""
        return None

    def chosen(self) -> list[Page]:
        """The detail pages for the method: known entities, shared ones, then a spread."""
        ranked = dict.fromkeys([*self._aimed(), *self.unaimed(), *self.division.detail_pages])
        pages = [*islice(ranked, self.quotas.size), *self._details_of(self._requested)]
        return list(dict.fromkeys(pages))

    def for_learning(self, pages: Sequence[Page]) -> Sequence[Page]:
        """Detail pages as a method is to see them.

        Known records say which values are meant. Without them, a related box's would compete.
        """
        if self._records:
            return pages
        division = self.division
        others = () if division.details[0].shows_related else division.others
        unlike = [page for each in others for page in each.template.pages]
        return without_related(pages, division.detail_pages, unlike)

    def unaimed(self) -> list[Page]:
        """The detail pages that chance chose, and that so are a fair picture of the site."""
        aimed = {*self._aimed(), *self._details_of(self._requested)}
        pages = [page for page in self.division.detail_pages if page not in aimed]
        return sorted(pages, key=lambda page: (self.pool[page.url].shuffle_key, page.url))

    def is_known(self, page: Page) -> bool:
        """Whether a page is surely about a known record."""
        match = self.pool[page.url].match
        return bool(match and match.is_sure) or page in map(self.read.get, self.examples)

    def has_met(self, enough: int) -> bool:
        """Whether pages have been seen about that many known entities, or about all there are."""
        met = {e.match.record for e in self.pool if e.is_seen and e.match and e.match.is_sure}
        examples = len(self._pages_of(self.pool[url] for url in self.examples))
        if self._seeds:
            return max(examples, sum(r.from_seeds for r in met)) >= min(enough, self._seeds)
        return len(met) >= min(enough, self._records)

    def _round(self, stages: Iterable[Stage], among: Container[str] | None = None) -> list[str]:
        """The unread URLs of the first stage that finds any."""
        for find in stages:
            unread = dict.fromkeys(entry.url for entry in find() if entry.url not in self.read)
            if urls := [url for url in unread if among is None or url in among]:
                return urls
        return []

    def _openings(self) -> Iterable[Stage]:
        """The stages that read what the user has named."""
        return [self._first_pages]

    def _stages(self) -> Iterable[Stage]:
        return self._named, self._new_shapes, self._namesakes, self._spread, self._unseen

    def _is_enough(self) -> bool:
        """Whether the pages so far would do, though others might be chosen."""
        least = _ENOUGH_TO_SETTLE if self.quotas.stops_early else self.quotas.size
        if self.result_pages("auto"):
            return not self._matching()
        return len(self.division.detail_pages) >= least and self._can_do_without_more()

    def _divide(self, templates: Sequence[TemplateEvidence]) -> Division:
        return Division.around(templates[0], templates) if templates else Division([], [])

    def _lacking(self) -> int:
        """How many more detail pages are wanted."""
        lacking = self.quotas.size + self.quotas.spare - len(self.division.detail_pages)
        if self._has_settled():
            lacking = 0
        return max(lacking, self.quotas.by_chance - len(self.unaimed()), 0)

    def _has_settled(self) -> bool:
        """Whether the latest detail pages share no place or label that is new. Two may be twins."""
        layouts = {e.page: e for each in self.division.details for e in each.template.layouts}
        in_order = [layouts[page].features for page in self.pages if page in layouts]
        if not self.quotas.stops_early or len(in_order) < _ENOUGH_TO_SETTLE:
            return False
        earlier = frozenset().union(*in_order[:-_LATEST])
        new = Counter(feature for features in in_order[-_LATEST:] for feature in features - earlier)
        return max(new.values(), default=0) < _FEW

    def _is_out_of_patience(self) -> bool:
        """Whether the latest pages have brought none that the sample has a use for."""
        if len(self.read) < PATIENCE:
            return False
        useful = set(filter(self.is_known, self.division.detail_pages))
        if self._lacking():
            useful.update(self.division.detail_pages)
        return useful.isdisjoint(list(self.read.values())[-PATIENCE:])

    def _aimed(self) -> list[Page]:
        size = self.quotas.size
        examples = self._details_of(self.pool[url] for url in self.examples)
        known = list(dict.fromkeys([*examples, *self._details_of(self._matching())]))
        known = known[: max(len(examples), (size + 1) // 2)]
        aimed = list(dict.fromkeys([*known, *self._details_of(self._shared)]))
        return aimed[: size - self.quotas.by_chance]

    def _first_pages(self) -> list[UrlEntry]:
        return [self.pool[url] for url in self._first]

    def _named(self) -> list[UrlEntry]:
        return [*self._matching(), *self._shared, *self._requested]

    def _matching(self) -> list[UrlEntry]:
        """The URLs of pages about known entities, the best for each entity, up to the quota."""
        shared, details = set(self._shared), set(self.division.detail_pages)
        barren = self._barren_shapes()
        plausible = (e for e in self.pool if e.expected_match and e.expected_match.is_plausible)
        ranked = sorted(
            plausible,
            key=lambda e: (e.rank, e not in shared, e.url not in self.read, e.shuffle_key, e.url),
        )
        best: dict[object, UrlEntry] = {}
        for entry in ranked:
            if entry.url in self.read:
                may_be_detail = self.read[entry.url] in details
            else:
                may_be_detail = entry.shape not in barren
            if may_be_detail:
                best.setdefault(entry.record, entry)
        return list(best.values())[: (self.quotas.size + 1) // 2]

    def _namesakes(self) -> list[UrlEntry]:
        """Other pages about a few entities of each template.

        They tell a second design, which has entities of its own, from reviews and cast lists.
        """
        templates = self.division.templates[:_MOST_TEMPLATES]
        about: dict[object, list[UrlEntry]] = {
            record: [] for each in templates for record in islice(each.matches, _FEW)
        }
        for entry in self.pool:
            if entry.record in about and entry.expected_match and entry.expected_match.is_sure:
                about[entry.record].append(entry)
        return [entry for entries in about.values() for entry in entries[:_FEW]]

    def _new_shapes(self) -> list[UrlEntry]:
        """A few URLs of each shape. They show which pages to seek, and which to tell them from."""
        sizes = Counter(entry.shape for entry in self.pool)
        room = {shape: _TRIES_A_SHAPE for shape, _ in sizes.most_common(_MOST_SHAPES)}
        for url in self.read:
            room[self.pool[url].shape] = room.get(self.pool[url].shape, 0) - 1
        found = []
        for entry in self._unread():
            if room.get(entry.shape, 0) > 0:
                room[entry.shape] -= 1
                found.append(entry)
        return found

    def _spread(self) -> list[UrlEntry]:
        barren = self._barren_shapes()
        return [entry for entry in self._unread() if entry.shape not in barren][: self._lacking()]

    def _unseen(self) -> list[UrlEntry]:
        """While too few pages match, the ones not yet seen: first lists, which name many more."""
        is_short = len(self.division.detail_pages) < self.quotas.size and not self._has_settled()
        if not is_short and self.has_met(self.quotas.least_known):
            return []
        if self.quotas.stops_early and self._can_do_without_more() and self._is_out_of_patience():
            return []
        unread = [e for e in self.pool if e.url not in self.read and (is_short or not e.is_seen)]
        barren = self._barren_shapes()
        lists = [entry for entry in unread if entry.shape in barren]
        # The shapes take turns, so that an endless calendar cannot use up the budget.
        taken = Counter(self.pool[url].shape for url in self.read)
        turns = {}
        for entry in lists or unread:
            taken[entry.shape] += 1
            turns[entry] = taken[entry.shape]
        return sorted(turns, key=turns.__getitem__)

    def _can_do_without_more(self) -> bool:
        """A few known records will do, or the labels of a domain that needs none."""
        is_labelled = any(len(each.labelled) > 1 for each in self.division.details)
        return (
            self.has_met(_FEW)
            or (not self._seeds and is_labelled)
            or bool(self.result_pages("auto"))
        )

    def _barren_shapes(self) -> set[str]:
        """The shapes of URL that were tried, and gave no detail page."""
        details = set(self.division.detail_pages)
        fruitful = {self.pool[url].shape for url, page in self.read.items() if page in details}
        tries = Counter(self.pool[url].shape for url in self.read)
        return {shape for shape, count in tries.items() if count >= _TRIES_A_SHAPE} - fruitful

    def _unread(self) -> list[UrlEntry]:
        unread = (e for e in self.pool if e.url not in self.read and e.url not in self._pages)
        return sorted(unread, key=lambda entry: (entry.shuffle_key, entry.url))

    def _pages_of(self, entries: Iterable[UrlEntry]) -> list[Page]:
        return [page for entry in entries if (page := self.read.get(entry.url))]

    def _details_of(self, entries: Iterable[UrlEntry]) -> Sequence[Page]:
        details = set(self.division.detail_pages)
        return [page for page in self._pages_of(entries) if page in details]
