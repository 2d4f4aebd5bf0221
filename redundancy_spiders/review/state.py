"""All that one `scrapy review` has open: its scrapers and its jobs."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.review.assets import Assets
from redundancy_spiders.review.crawls import run_crawl
from redundancy_spiders.review.jobs import Job
from redundancy_spiders.review.session import OpenScraper
from redundancy_spiders.review.shown import Json
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.local import LocalFetcher
from redundancy_spiders.scraper.fetchers.reactor import Reactor
from redundancy_spiders.scraper.files import TABLES, content_of, table_folder, wrapper_at
from redundancy_spiders.scraper.progress import Progress
from redundancy_spiders.scraper.report.hints import crawl_command, shown_options
from redundancy_spiders.sites.sources import locate
from redundancy_spiders.sites.sources.passwords import masked
from redundancy_spiders.sites.sources.url_list import advice
from redundancy_spiders.wrappers.files import load_wrapper

_SECONDS_TO_STOP = 5
_LARGEST_WRAPPER = 20 << 20


@dataclass
class Opened:
    session: OpenScraper
    assets: Assets
    options: Sequence[str]
    crawl: Job | None = None

    def table(self) -> Json:
        return self.session.table() | {
            "command": crawl_command(
                self.session.path,
                self.session.scraper.location,
                [*self.options, "-O", "table.xlsx"],
            ),
            "crawl": self.crawl and self.crawl.number,
        }


class ReviewState:
    def __init__(self, reactor: Reactor, settings: Sequence[str]) -> None:
        """`settings` are the user's `-s`, for the commands that are shown."""
        self._reactor, self._settings = reactor, settings
        self._opened: dict[str, Opened] = {}
        self._arguments: dict[str, Mapping[str, str]] = {}
        """Cookies and headers go to the site that they were given for, and to no other."""
        self._jobs: dict[int, Job] = {}
        self._numbers = count(1)
        self._first: Json | None = None

    def begin_with(self, given: str, arguments: Mapping[str, str]) -> None:
        """Open what the command line names. A mistake in that is told there."""
        if _is_wrapper(given):
            load_wrapper(given)
        elif not os.path.exists(given):  # noqa: PTH110 - It may be very long.
            locate(_as_location(given))
        self._arguments[given] = arguments
        self._first = {"job": self.open(given).number, "location": masked(given)}

    def home(self) -> Json:
        found = (*TABLES.glob("*/*.json"), *TABLES.parent.glob("wrappers/*/*.json"))
        paths = filter(Path.is_file, {*found, *map(Path, self._opened)})
        saved = [
            {
                "path": str(path),
                "site": wrapper.site,
                "location": masked(wrapper.source.location or ""),
                "columns": list(wrapper.attributes),
                "changed": path.stat().st_mtime,
            }
            for path in sorted(paths, key=os.path.getmtime, reverse=True)
            if (wrapper := wrapper_at(path))
        ]
        return {"saved": saved, "first": self._first}

    def open(self, given: str) -> Job:
        """Load a wrapper, or learn a location. The job's result is the wrapper's path."""
        arguments = self._arguments.get(given := given.strip(), {})
        fetcher = LocalFetcher(self._reactor, arguments)

        def work(job: Job) -> str:
            if given in self._opened:
                return given
            if _is_wrapper(given):
                scraper = Scraper.load(Path(given).expanduser(), fetcher=fetcher)
                _find_pages(scraper, job)
            else:
                scraper = Scraper.learn(
                    _as_location(given),
                    fresh=False,
                    path=_path_for,
                    fetcher=fetcher,
                    on_progress=job.tell_or_stop,
                )
                job.tell_or_stop(Progress("", "saving"))
                scraper.save()
            session = OpenScraper(scraper, fetcher)
            assets = Assets(self._reactor, scraper.location, arguments)
            options = list(shown_options(arguments, self._settings))
            self._opened[str(session.path)] = Opened(session, assets, options)
            return str(session.path)

        return self.start(work)

    @property
    def paths(self) -> list[str]:
        return list(self._opened)

    def opened(self, path: str) -> Opened:
        if path not in self._opened:
            raise UserError("That scraper is not open. Open it from the start page.")
        return self._opened[path]

    def crawl(self, path: str) -> Job:
        opened = self.opened(path)
        if not opened.crawl or opened.crawl.is_over:
            opened.crawl = self.start(lambda job: run_crawl(opened.session, job))
        return opened.crawl

    def start(self, work: Callable[[Job], object]) -> Job:
        number = next(self._numbers)
        self._jobs[number] = job = Job(number, work)
        return job

    def job(self, number: int) -> Job:
        if number not in self._jobs:
            raise UserError("That work is no longer known. Reload the page.")
        return self._jobs[number]

    def close(self) -> None:
        """A crawl that is under way leaves its partial files."""
        for job in (jobs := list(self._jobs.values())):
            job.stop.set()
        for job in jobs:
            job.thread.join(_SECONDS_TO_STOP)


def _is_wrapper(given: str) -> bool:
    """A JSON file may also be a saved reply of an API."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - It spares an unknown ~name.
    if not os.path.isfile(path) or path.stat().st_size > _LARGEST_WRAPPER:  # noqa: PTH113 - It may be very long.
        return False
    with suppress(ValueError, TypeError, RecursionError):
        return {"site", "method", "attributes"} <= set(json.loads(content_of(path) or b""))
    return False


def _as_location(given: str) -> str:
    """People leave out the scheme, as they do in a browser."""
    is_site = advice(given) and not os.path.exists(given) and not given.endswith(".json")  # noqa: PTH110 - It may be very long.
    return f"https://{given}" if is_site else given


def _path_for(site: TrainingSite) -> Path:
    return table_folder(site) / f"{site.name}.json"


def _find_pages(scraper: Scraper, job: Job) -> None:
    """Without them the rows that the wrapper kept are shown, and its columns can still change."""
    job.tell(Progress("", "reading the sample"))
    if not scraper.pages and scraper.location.startswith("http"):
        job.tell(Progress("", "fetching the sample again"))
        with suppress(UserError):
            scraper.fetch_sample()
