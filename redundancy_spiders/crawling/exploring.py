"""What a crawl of a live site learns as it goes, and the requests that follow from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from scrapy import Spider

from redundancy_spiders.crawling.frontier import Frontier, LinkPath, switched_fields
from redundancy_spiders.crawling.job import kept
from redundancy_spiders.crawling.losses import SITEMAP, Losses, url_kind
from redundancy_spiders.crawling.misses import NEXT_PAGE, Missed, MissReason
from redundancy_spiders.crawling.repeats import IdleParameters
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.links import Link
from redundancy_spiders.sites.pagination.controls import turns_the_page
from redundancy_spiders.sites.urls import shape_of

NextRequest = tuple[str, dict[str, Any]]
"""A URL, and the options of its request."""


class Explorer:
    """Joins the frontier, the idle parameters and the losses, which a paused job keeps."""

    def __init__(self, spider: Spider, learned: Iterable[str], reads_lists: bool) -> None:
        self.frontier = kept(spider, "frontier", Frontier(learned))
        self.losses = kept(spider, "losses", Losses(reads_lists))
        self.idle = kept(spider, "idle_parameters", IdleParameters())
        self._reads_lists = reads_lists
        self._sitemaps: set[str] = set()

    def admit(self, url: str, meta: Mapping[str, Any]) -> None:
        """Raises `Missed` for a link that is no longer worth its request."""
        if "trail" not in meta or "retry_times" in meta or "redirect_times" in meta:
            return
        if self.idle.is_known(url):
            raise Missed(MissReason.NOTHING_NEW)
        if reason := self.frontier.refusal(url, LinkPath.of(dict(meta))):
            raise Missed(reason)

    def from_sitemap(self, url: str, sitemap: str) -> NextRequest:
        if sitemap not in self._sitemaps:
            self._sitemaps.add(sitemap)
            self.losses.read(sitemap, SITEMAP, frozenset(), has_records=False)
        return self._step(url, LinkPath(), {"found_on": (SITEMAP, urls.digest(sitemap))})

    def from_page(
        self,
        url: str,
        meta: Mapping[str, Any],
        links: Sequence[Link],
        has_records: bool,
        has_new_records: bool,
        next_page: str | None = None,
    ) -> Iterator[NextRequest]:
        """Learn from a page, and give the steps from it."""
        plain_links = (self.idle.plain(link.url) for link in links)
        way = self.frontier.visit(url, LinkPath.of(dict(meta)), plain_links, has_new_records)
        shapes = frozenset(shape_of(link.url) for link in links if link.url != url)
        self.losses.read(url, url_kind(url), shapes, has_records)
        if has_new_records and "found_on" in meta:
            self.losses.led_to_a_record(*meta["found_on"])
        if not has_records:
            self.losses.came_empty(url, meta, shapes)
        found_on = url_kind(url), urls.digest(url)
        for link in links:
            notes: dict[str, Any] = {"found_on": found_on}
            is_further_page = turns_the_page(link.element, link.text, link.url, url)
            if is_further_page and has_records and self._reads_lists:
                notes["list_of"] = [shape_of(url)]
            elif is_further_page and not has_records:
                notes["list_of"] = sorted(shapes - {shape_of(link.url)})
            if link.url == next_page and "list_of" in notes:
                notes[NEXT_PAGE] = True
            fields = [] if is_further_page else switched_fields(url, link.url)
            yield self._step(link.url, way._replace(fields=fields), notes)

    def _step(self, url: str, way: LinkPath, notes: dict[str, Any]) -> NextRequest:
        return url, {"priority": self.frontier.priority(url, way), "meta": way._asdict() | notes}
