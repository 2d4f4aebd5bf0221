"""Telling what a LOCATION is."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.sources.archive import Archive
from redundancy_spiders.sources.folder import Folder
from redundancy_spiders.sources.url_list import UrlList


class LiveSite(NamedTuple):
    start_url: str


Source: TypeAlias = LiveSite | UrlList | Archive


def locate(location: str) -> Source:
    if location.startswith(("http://", "https://")):
        return LiveSite(location)
    path = Path(location)
    if path.is_dir():
        return Folder(path)
    if path.is_file():
        return UrlList(tuple(path.read_text().split()))
    raise UserError(f"There is no file or folder at {location}. Check the path.")
