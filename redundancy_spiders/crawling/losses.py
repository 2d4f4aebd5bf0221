"""What the pages that a live crawl did not get would have given."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from redundancy_spiders.sites import urls
from redundancy_spiders.sites.urls import shape_of
from redundancy_spiders.values.shares import is_majority

SITEMAP = "sitemap"

_MANY = 5
_FUNNEL = 5  # As many URLs that redirect to one page of another shape are not its aliases.


@dataclass
class _Lost:
    description: str
    shape: str
    kind: str
    list_of: Collection[str]
    """If it is a further page of a list, the shapes of URL that the page before linked to."""


@dataclass
class _RedirectTarget:
    """Where redirects lead."""

    url: str
    sources: Counter[str] = field(default_factory=Counter)
    further_page: _Lost | None = None
    is_off_site: bool = False


class Losses:
    """Keeps the evidence until the end, when it is known which shapes of URL give records.

    A lost page of a record costs one item. A lost list costs all that it would have led to, so
    one is enough to fail a crawl. A page is taken for a list if it is the further page of one,
    or if most pages of its kind were the first to link to some record.
    """

    def __init__(self, reads_lists: bool) -> None:
        self._reads_lists = reads_lists
        self._empty_shapes: Counter[str] = Counter()
        self._list_ends: list[tuple[_Lost, frozenset[str]]] = []
        self._lost: list[_Lost] = []
        self._targets: dict[bytes, _RedirectTarget] = {}
        self._without_records: dict[bytes, frozenset[str]] = {}
        self._link_shapes: dict[frozenset[str], frozenset[str]] = {}
        self._read: Counter[str] = Counter()
        self._leading: defaultdict[str, set[bytes]] = defaultdict(set)

    def read(self, url: str, kind: str, link_shapes: frozenset[str], has_records: bool) -> None:
        self._read[kind] += 1
        if not has_records:
            shared = self._link_shapes.setdefault(link_shapes, link_shapes)
            self._without_records[urls.digest(url)] = shared

    def led_to_a_record(self, kind: str, page: bytes) -> None:
        self._leading[kind].add(page)

    def lose(self, url: str, description: str, meta: Mapping[str, Any]) -> None:
        kind = SITEMAP if meta.get("is_sitemap") else url_kind(url)
        shape = "" if kind == SITEMAP else shape_of(url)
        self._lost.append(_Lost(description, shape, kind, meta.get("list_of", ())))

    def came_empty(self, url: str, meta: Mapping[str, Any], link_shapes: frozenset[str]) -> None:
        """A page has no record, or was not found. That may be the truth, or a passing fault."""
        self._empty_shapes[shape_of(url)] += 1
        if list_of := meta.get("list_of"):
            page = _Lost(f"{url} shows no record", shape_of(url), url_kind(url), list_of)
            self._list_ends.append((page, self._link_shapes.setdefault(link_shapes, link_shapes)))

    def redirect(self, url: str, target_url: str, meta: Mapping[str, Any]) -> None:
        target = self._targets.setdefault(urls.digest(target_url), _RedirectTarget(target_url))
        target.sources[shape_of(url)] += 1
        target.is_off_site = urls.site_of(target_url) != urls.site_of(url)
        if list_of := meta.get("list_of"):
            description = f"{url} was redirected to {target_url}"
            target.further_page = _Lost(description, shape_of(url), url_kind(url), list_of)

    def lost_records(self, fruitful: set[str]) -> int:
        return sum(lost.shape in fruitful for lost in self._lost)

    def diverted_records(self, fruitful: set[str]) -> Counter[str]:
        """How many URLs of records led to each page that is not theirs, as to a notice."""
        diverted: Counter[str] = Counter()
        for key, target in self._targets.items():
            wanted = sum(n for shape, n in target.sources.items() if shape in fruitful)
            is_funnel = wanted >= _FUNNEL and (
                target.is_off_site or shape_of(target.url) not in target.sources
            )
            if wanted and (is_funnel or key in self._without_records):
                diverted[urls.address_of(target.url)] += wanted
        return diverted

    def lost_lists(self, fruitful: set[str]) -> Iterator[str]:
        for lost in self._lost:
            leading = len(self._leading[lost.kind])
            leads_to_records = is_majority(leading, self._read[lost.kind])
            is_a_list = self._reads_lists if lost.shape in fruitful else leads_to_records
            if is_a_list or _any_in(lost.list_of, fruitful):
                yield lost.description
        for key, target in self._targets.items():
            page, shapes = target.further_page, self._without_records.get(key)
            # Past its end, a list often redirects to its start.
            is_dead_end = shapes is not None and not _any_in(shapes, fruitful)
            if page and (is_dead_end or target.is_off_site) and _any_in(page.list_of, fruitful):
                yield page.description

    def doubts(self, fruitful: set[str]) -> Iterator[str]:
        """Signs of loss that a sound site may show too."""
        for page, shapes in self._list_ends:
            leads_on = not self._reads_lists and _any_in(shapes, fruitful)
            if _any_in(page.list_of, fruitful) and not leads_on:
                yield page.description
        empty = sum(self._empty_shapes[shape] for shape in fruitful)
        if empty >= _MANY:
            yield f"{empty:,} pages with URLs like a record's show none"


def url_kind(url: str) -> str:
    """A URL's shape. At the top of a site that says too little, as /about is no /films."""
    shape = shape_of(url)
    return re.sub(r"\d+", "*", url) if shape.count("/") == 1 and "?" not in shape else shape


def _any_in(shapes: Iterable[str], fruitful: set[str]) -> bool:
    return not fruitful.isdisjoint(shapes)
