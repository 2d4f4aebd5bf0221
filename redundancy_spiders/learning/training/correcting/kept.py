"""The pages that a wrapper was trained on, found again without asking the site for them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.cache import SampleCache
from redundancy_spiders.learning.sampling.visits import Fetched, read_stored
from redundancy_spiders.learning.training.correcting.knowledge import kept_records
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import Archive, LiveSite, Source, UrlList, locate
from redundancy_spiders.sites.sources.files import head_of, path_in_uri
from redundancy_spiders.sites.sources.folder import Files
from redundancy_spiders.sites.sources.httrack.marks import HEAD_BYTES, mirrored_from
from redundancy_spiders.sites.sources.locating import only_page
from redundancy_spiders.sites.sources.passwords import bare
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.model import Wrapper

_PAGES = 60
_RESULT_PAGES = 12
_PARSED_AT_MOST = 400
_FETCHED_AT_MOST = 20


class KeptSample:
    """A stored source is read again, and a live one is read from the cache of its training."""

    def __init__(self, wrapper: Wrapper, source: Source | None, cache: SampleCache | None) -> None:
        self._wrapper, self._source, self._cache = wrapper, source, cache
        self._archive = source.files if isinstance(source, UrlList) else source
        self._pages: dict[str, Page | None] = {}

    def url_of(self, location: str) -> str:
        """The URL of the page that the user names. A mirror's file has that of its original."""
        if "://" in location and not path_in_uri(location):
            return bare(location.partition("#")[0])
        _, url = only_page(locate(location), location)
        if not (path := path_in_uri(url)):
            return url
        return next(filter(self._is_stored, _originals(path)), url)

    def page(self, url: str) -> Page | None:
        if url not in self._pages:
            stored = self._stored(url)
            self._pages[url] = stored and stored.parsed()
        return self._pages[url]

    def is_cached(self, url: str) -> bool:
        return bool(self._cache and self._cache.page_at(url))

    def add(self, url: str, page: Page) -> None:
        self._pages[url] = page

    def lacking(self) -> list[str]:
        """What to fetch of a live site: the answers' pages, and a few more if no cache has any."""
        if not isinstance(self._source, LiveSite | UrlList):
            return []
        wanted = self._answered()
        if not (self._cache and self._cache.urls()):
            wanted += (self._recorded() or list(map(bare, self._source.urls)))[:_FETCHED_AT_MOST]
        return [url for url in dict.fromkeys(wanted) if not path_in_uri(url) and not self.page(url)]

    def pages(self, wrapper: Wrapper) -> list[Page]:
        """Those that give items: the answers' pages, those of the kept records, and then others."""
        urls = chain(self._answered(), self._recorded(), list(self._pages), self._others())
        found: dict[str, Page] = {}
        most = len(self._answered()) + (_RESULT_PAGES if wrapper.records else _PAGES)
        for page in map(self.page, islice(urls, _PARSED_AT_MOST)):
            if page and page.url not in found and extract(wrapper, page):
                found[page.url] = page
            if len(found) == most:
                break
        return list(found.values())

    def _answered(self) -> list[str]:
        answers = (*self._wrapper.corrections, *self._wrapper.examples)
        return list(dict.fromkeys(answer.url for answer in answers))

    def _recorded(self) -> list[str]:
        return [record.url for record in kept_records(self._wrapper) if record.url]

    def _others(self) -> Iterator[str]:
        origin = self._wrapper.source
        if isinstance(self._archive, Archive):
            site = TrainingSite(self._wrapper.site, None, self._archive, origin.allow, origin.deny)
            yield from filter(site.scope.wants, self._archive.urls())
        if self._cache:
            yield from self._cache.urls()

    def _is_stored(self, url: str) -> bool:
        return isinstance(self._archive, Archive) and url in self._archive

    def _stored(self, url: str) -> Fetched | None:
        if isinstance(self._archive, Archive) and url in self._archive:
            return read_stored(self._archive, url)
        if path := path_in_uri(url):
            return read_stored(Files([path]), path.as_uri()) if path.is_file() else None
        return self._cache.page_at(url) if self._cache else None


def source_of(wrapper: Wrapper) -> Source | None:
    """Where a wrapper was trained, if that is still there."""
    with suppress(UserError):
        return locate(wrapper.source.location or "")
    return None


def _originals(path: Path) -> Iterable[str]:
    if not (address := mirrored_from(head_of(path, HEAD_BYTES))):
        return ()
    return [address] if "://" in address else [f"https://{address}", f"http://{address}"]
