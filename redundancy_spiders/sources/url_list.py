"""A file of URLs or paths."""

from __future__ import annotations

from typing import NamedTuple

from redundancy_spiders.sources.archive import Archive


class UrlList(NamedTuple):
    """Live pages to fetch, and no others. The same file may name local pages too."""

    urls: tuple[str, ...]
    files: Archive | None = None
