"""What the pages that a live crawl did not get would have given."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from redundancy_spiders.crawling import urls
from redundancy_spiders.wrappers.recognition import url_shape

SITEMAP = "sitemap"

_FUNNEL = 5  # As many URLs that redirect to one page of another shape are not its aliases.


@dataclass
class _Lost:
    description: str
    shape: str
    kind: str
    list_of: Collection[str]
    """If it is a further page of a list, the shapes of URL that the page before linked to."""


@dataclass
class _Target:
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

    def __init__(self) -> None:
        self._lost: list[_Lost] = []
        self._targets: dict[bytes, _Target] = {}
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
        kind = SITEMAP if meta.get("is_sitemap") else kind_of(url)
        shape = "" if kind == SITEMAP else url_shape(url)
        self._lost.append(_Lost(description, shape, kind, meta.get("list_of", ())))

    def redirect(self, url: str, target_url: str, meta: Mapping[str, Any]) -> None:
        target = self._targets.setdefault(urls.digest(target_url), _Target(target_url))
        target.sources[url_shape(url)] += 1
        target.is_off_site = urls.site_of(target_url) != urls.site_of(url)
        if list_of := meta.get("list_of"):
            description = f"{url} was redirected to {target_url}"
            target.further_page = _Lost(description, url_shape(url), kind_of(url), list_of)

    def lost_records(self, fruitful: set[str]) -> int:
        return sum(lost.shape in fruitful for lost in self._lost)

    def diverted_records(self, fruitful: set[str]) -> Counter[str]:
        """How many URLs of records led to each page that is not theirs, as to a notice."""
        diverted: Counter[str] = Counter()
        for key, target in self._targets.items():
            wanted = sum(n for shape, n in target.sources.items() if shape in fruitful)
            is_funnel = wanted >= _FUNNEL and (
                target.is_off_site or url_shape(target.url) not in target.sources
            )
            if wanted and (is_funnel or key in self._without_records):
                diverted[urls.address_of(target.url)] += wanted
        return diverted

    def lost_lists(self, fruitful: set[str]) -> Iterator[str]:
        for lost in self._lost:
            leading = len(self._leading[lost.kind])
            is_like_lists = lost.shape not in fruitful and 2 * leading > self._read[lost.kind]
            if is_like_lists or _any_in(lost.list_of, fruitful):
                yield lost.description
        for key, target in self._targets.items():
            page, shapes = target.further_page, self._without_records.get(key)
            # Past its end, a list often redirects to its start.
            is_dead_end = shapes is not None and not _any_in(shapes, fruitful)
            if page and (is_dead_end or target.is_off_site) and _any_in(page.list_of, fruitful):
                yield page.description


def kind_of(url: str) -> str:
    """A URL's shape. At the top of a site that says too little, as /about is no /films."""
    shape = url_shape(url)
    return re.sub(r"\d+", "*", url) if shape.count("/") == 1 and "?" not in shape else shape


def _any_in(shapes: Iterable[str], fruitful: set[str]) -> bool:
    return not fruitful.isdisjoint(shapes)
