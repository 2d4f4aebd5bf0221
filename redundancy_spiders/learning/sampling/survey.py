"""Sampling a stored source, where a look at a page's headline costs far less than parsing it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix
from pathlib import Path

from redundancy_spiders.learning.sampling.headlines import url_names
from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.sites.sources import Archive
from redundancy_spiders.tables.domains.names import KnownNames

_LOOKS_FOR_MANY = 10_000
"""After this many pages, a few matches have to do."""
_FEW = 3
_CHECKS_A_DOUBLING = 4  # Roughly, since each check reads all that was seen.


def likeliest_first(urls: Iterable[str], sampler: Sampler, known: KnownNames) -> list[str]:
    """The URLs that spell a known name, and then the others as chance would order them."""
    return sorted(
        urls,
        key=lambda url: (not any(map(known.spells, url_names(url))), sampler.pool.shuffle_key(url)),
    )


def survey(archive: Archive, urls: Sequence[str], sampler: Sampler, least: int) -> Iterator[int]:
    """Show the sampler the headlines of `least` pages, and of more until enough are known ones.

    It yields how many it has looked at.
    """
    next_check = least
    for looked, url in enumerate(urls, start=1):
        if stored := read_stored(archive, url):
            names = (*sampler.headlines.read(stored.html), *url_names(url))
            sampler.pool.see(url, names, stored.html)
        yield looked
        if looked == next_check:
            if sampler.has_met(sampler.quotas.size // 2 if looked < _LOOKS_FOR_MANY else _FEW):
                return
            next_check += max(looked // _CHECKS_A_DOUBLING, 1)


def stored_urls(given: Iterable[str], archive: Archive) -> dict[str, str]:
    """For each given URL or path that lies in an archive, its URL."""
    urls = {each: each if "://" in each else Path(each).absolute().as_uri() for each in given}
    return {each: url for each, url in urls.items() if url in archive}


def common_folder(urls: Sequence[str]) -> str:
    """What all the URLs start with, up to a slash."""
    return commonprefix(urls).rpartition("/")[0]  # noqa: RUF071 (it is cut at a slash)
