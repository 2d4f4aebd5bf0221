"""The files and hosts that an agent may use. Its arguments may have been dictated by a page."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from ipaddress import ip_address
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.training.correcting.knowledge import kept_records
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.interface import FEED_FORMATS
from redundancy_spiders.scraper.files import table_folder
from redundancy_spiders.sites.sources import Archive, UrlList, locate
from redundancy_spiders.sites.sources.files import path_in_uri
from redundancy_spiders.sites.sources.folder import Files
from redundancy_spiders.sites.urls import site_of
from redundancy_spiders.tables.cells import read_cell
from redundancy_spiders.tables.streaming import IrregularFeedError, Item, stream, table_items
from redundancy_spiders.wrappers.files import load_wrapper

_FEED_SUFFIXES = [f".{name}" for name in FEED_FORMATS]
_IN_EVERY_FEED = {"url", "site"}


class Workspace:
    """The current folder. `settings` and `private_hosts` are from whoever started the server."""

    def __init__(self, settings: Mapping[str, object], private_hosts: Sequence[str] = ()) -> None:
        self._root = Path.cwd().resolve()
        self._settings, self._private_hosts = settings, private_hosts

    def path(self, given: str | Path) -> Path:
        """From the root, with every link followed. Hidden files hold keys and configuration."""
        with suppress(ValueError):
            real = os.path.realpath(path_in_uri(str(given).strip()) or str(given).strip())
            path = Path(real).relative_to(self._root)
            if real == real.strip() and not any(part.startswith(".") for part in path.parts):
                return path
        raise UserError(
            f"{given} is hidden, or outside the folder that this server may use. "
            f"Give a path under {self._root}."
        )

    def location(self, given: str) -> str:
        """A web address, or stored HTML, or a list of addresses. Other files may hold secrets."""
        given = given.strip()
        if "://" in given and not path_in_uri(given):
            return given
        path = self._root / self.path(given)
        if not given or not os.path.exists(path):  # noqa: PTH110 (Path raises on a long name)
            raise UserError(
                f"There is no file or folder {given!r}. For a site, start with https://"
            )
        with suppress(UserError):  # Its message may quote the file.
            if _holds_pages(path):
                return str(path)
        raise UserError(
            f"{given} is not HTML, a folder of it, a WARC file or a list of web addresses. "
            "Give one of those, or a URL."
        )

    def settings_for(self, location: str | None) -> dict[str, object]:
        """A server on this machine may be read if it is itself the location, and plainly so."""
        own = [site_of(location)] if location and _names_this_machine(location) else []
        return {
            **self._settings,
            "REFUSE_PRIVATE_ADDRESSES": True,
            "PRIVATE_HOSTS": [*self._private_hosts, *own],
            "SAMPLES_DIR": str(self._root / ".scrapy" / "samples"),
        }

    def wrapper_for(self, site: TrainingSite, list_number: int | None) -> Path:
        return self.path(table_folder(site, list_number) / f"{site.name}.json")

    def load(self, path: Path) -> Scraper:
        """A wrapper names files too: its source, and the pages of its examples."""
        wrapper = load_wrapper(path)
        location = wrapper.source.location
        if location and os.path.exists(path_in_uri(location.strip()) or location.strip()):  # noqa: PTH110 (it may be a long URL)
            self.location(location)
        answered = (answer.url for answer in (*wrapper.corrections, *wrapper.examples))
        for url in (*answered, *(record.url for record in kept_records(wrapper))):
            if file := path_in_uri(url or ""):
                self.path(file)
        return Scraper.load(path, settings=self.settings_for(location))

    def feed_to_write(self, given: str | Path) -> Path:
        """Only an earlier feed is replaced."""
        path = self._feed(given)
        if "%" in str(path) or ":" in str(path):  # Scrapy gives them a meaning.
            raise UserError(f"{given} has % or : in its name. Choose a name without them.")
        if os.path.lexists(path):
            try:
                next(self.rows(path))
            except (UserError, StopIteration):
                raise UserError(f"{given} is there and is no feed. Choose a new name.") from None
        return path

    def rows(self, given: str | Path) -> Iterator[Item]:
        """Those of a file that a crawl wrote, and of no other."""
        path = self._feed(given)
        refusal = UserError(f"{given} is not a feed. Give a file that the tool crawl wrote.")
        if not os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
            raise refusal
        try:
            items, has_cells = (table_items if path.suffix == ".xlsx" else stream)(path)
            first = next(items, {})
            if not first.keys() >= _IN_EVERY_FEED:
                raise refusal
            for item in chain([first], items):
                yield {name: _value(text) for name, text in item.items()} if has_cells else item
        except (UserError, IrregularFeedError):  # The message may quote the file.
            raise refusal from None

    def _feed(self, given: str | Path) -> Path:
        if (path := self.path(given)).suffix not in _FEED_SUFFIXES:
            raise UserError(f"{given} is no feed's name. End it in {', '.join(_FEED_SUFFIXES)}.")
        return path


def _holds_pages(path: Path) -> bool:
    source = locate(str(path))
    if isinstance(source, UrlList):
        return source.files is None
    assert isinstance(source, Archive)
    if isinstance(source, Files) and list(source.urls()) != [path.as_uri()]:
        return False  # A list of other files.
    first = next(source.urls())
    page = source.get(first) if path_in_uri(first) else None
    return not (page and page.content_type == JSON)


def _names_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or "" if site_of(url) else ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _value(cell: str) -> Any:
    values = read_cell(cell)
    return list(values) if len(values) > 1 else next(iter(values), None)
