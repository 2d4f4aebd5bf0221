"""Sampling a stored source, where a look at a page's headline costs far less than parsing it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, is_page
from redundancy_spiders.sources import Archive
from redundancy_spiders.training.headlines import url_names
from redundancy_spiders.training.names import KnownNames
from redundancy_spiders.training.sampler import Fetched, Sampler

_STRIDE = 250
_LOOKS_FOR_MANY = 10_000
"""After this many pages, a few matches have to do."""
_FEW = 3
_MOST_REDIRECTS = 5


def survey(
    archive: Archive,
    urls: list[str],
    sampler: Sampler,
    known: KnownNames,
    least: int,
    most: int | None,
    on_look: Callable[[], None],
) -> None:
    """Show the sampler the headlines of `least` pages, and of more until enough are known ones."""

    def promise(url: str) -> tuple[bool, int]:
        return not any(map(known.spells, url_names(url))), sampler.leads.lot(url)

    for looked, url in enumerate(sorted(urls, key=promise)[:most]):
        enough = (sampler.quotas.size + 1) // 2 if looked < _LOOKS_FOR_MANY else _FEW
        if (
            looked >= least
            and looked % (_STRIDE * (1 + looked // 5000)) == 0
            and sampler.has_met(enough)
        ):
            return
        if stored := read_stored(archive, url):
            names = (*sampler.headlines.read(stored.html), *url_names(url))
            sampler.leads.see(url, names, stored.html)
        on_look()


def read_stored(archive: Archive, url: str) -> Fetched | None:
    """The page that a URL leads to, or None for an error or a file that is no readable page."""
    for _ in range(_MOST_REDIRECTS):
        try:
            response = archive.get(url)
        except UserError:
            return None
        if response is None:
            return None
        if response.location is None:
            usable = response.status < 300 and is_page(response.body, response.content_type)
            return (
                Fetched(response.url, decode(response.body, response.charset)) if usable else None
            )
        url = response.location
    return None


def spellings(url: str) -> Iterator[str]:
    """The URLs that a seed's `url` may stand for. People give a file's path as readily as its URL."""
    yield url
    if "://" not in url and "\0" not in url:
        yield Path(url).absolute().as_uri()
