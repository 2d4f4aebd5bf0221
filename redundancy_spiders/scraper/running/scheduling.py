"""Running scrapers of different sites side by side, and those of one site in turn."""

from __future__ import annotations

import logging
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import Event
from typing import NamedTuple

from filelock import FileLock

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import locked
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.local import LocalFetcher
from redundancy_spiders.scraper.fetchers.reactor import Reactor
from redundancy_spiders.scraper.progress import OnProgress
from redundancy_spiders.scraper.running.entries import Entry, own_options
from redundancy_spiders.scraper.running.refreshing import INTERRUPTED, Refresh, Result
from redundancy_spiders.sites.sources import LiveSite, UrlList, locate
from redundancy_spiders.sites.urls import site_of

logger = logging.getLogger(__name__)

_SITES_AT_ONCE = 32


class _Turn(NamedTuple):
    refresh: Refresh
    scraper: Scraper
    source: str | None
    sites: set[str | None]
    """None stands for the disk. Stored sources need only the processor, so they take turns too."""


class Run:
    def __init__(
        self,
        reactor: Reactor,
        arguments: Mapping[str, str],
        formats: Sequence[str],
        on_progress: OnProgress,
    ) -> None:
        self._reactor, self._arguments, self._formats = reactor, arguments, formats
        self._on_progress = on_progress
        self._settings = reactor.process.settings
        self.stop = Event()
        """Ctrl-C sets it."""

    def refresh(self, entries: Sequence[Entry]) -> list[Result]:
        refreshes = [Refresh(entry, self.stop, self._on_progress) for entry in entries]
        turns = []
        for entry, refresh in zip(entries, refreshes, strict=True):
            with _failing_alone(refresh.result):
                turns.append(self._prepare(entry.wrapper, refresh))
        threads = ThreadPoolExecutor(_SITES_AT_ONCE)
        try:
            wait([threads.submit(self._take_turns, queue) for queue in _queues(turns)])
        except KeyboardInterrupt:
            self.stop.set()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)  # A second one kills, which loses nothing.
        threads.shutdown()
        return [refresh.result for refresh in refreshes]

    def _prepare(self, wrapper: Path, refresh: Refresh) -> _Turn:
        own = own_options(wrapper)
        arguments = {**own.arguments, **self._arguments}
        source = arguments.pop("source", None)
        fetcher = LocalFetcher(self._reactor, arguments, own.settings)
        scraper = Scraper.load(wrapper, fetcher=fetcher)
        return _Turn(refresh, scraper, source, _sites_at(source or scraper.wrapper.source.location))

    def _take_turns(self, queue: list[_Turn]) -> None:
        pause = 0.0
        while queue:
            refresh, scraper, source, sites = queue.pop(0)  # A repair's sample is large.
            with _failing_alone(refresh.result):
                if self.stop.wait(pause):
                    raise UserError(INTERRUPTED)
                refresh.run(scraper, source, self._formats, self._settings)
            # The next crawler does not know when the site was last asked.
            pause = self._settings.getfloat("DOWNLOAD_DELAY") if any(sites) else 0


def only_run_in(out: Path) -> AbstractContextManager[None]:
    """The system holds the lock, so a run that is killed leaves none behind."""
    taken = (
        f"Another run is still going in {out}, so this one does nothing. "
        "Wait for it, or give other scrapers another --out."
    )
    return locked(FileLock(out / ".lock"), 0, taken, out)


@contextmanager
def _failing_alone(result: Result) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        result.error = str(error)
    except Exception as error:
        logger.exception("%s failed.", result.name)
        result.error = f"It raised {type(error).__name__}. The log shows where."


def _sites_at(location: str | None) -> set[str | None]:
    source = locate(location) if location else None
    return set(map(site_of, source.urls)) if isinstance(source, LiveSite | UrlList) else {None}


def _queues(turns: Sequence[_Turn]) -> list[list[_Turn]]:
    """No site is in two queues. A list of URLs joins those of all its sites."""
    queues: list[tuple[set[str | None], list[_Turn]]] = []
    for turn in turns:
        joined = [each for each in queues if each[0] & turn.sites]
        queues = [each for each in queues if not each[0] & turn.sites]
        sites = turn.sites.union(*(sites for sites, _ in joined))
        queues.append((sites, [*(each for _, queue in joined for each in queue), turn]))
    return [queue for _, queue in queues]
