"""Making JOBDIR safe: one crawl at a time, and no resuming from what cannot be trusted."""

from __future__ import annotations

import hashlib
import json
import logging
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.errors import UserError
from redundancy_spiders.files import write_atomically
from redundancy_spiders.wrappers.engine import columns

logger = logging.getLogger(__name__)

_T = TypeVar("_T")

JOURNAL = "items.jl"
SPOILED = "job/spoiled"
"""The stat of a job that has marked a page as done without keeping all that it gave."""
UNSTORED = "store/failed"
"""The stat of a crawl whose store lacks some of its items."""

_SCHEME = "2-"  # The first release's identities have no such start.
_PAUSED = "paused"
"""Written once all else is safely on disk. It holds the identity of the crawl."""
_STATE = ("requests.queue", "requests.seen", "spider.state", JOURNAL, _PAUSED)
"""Only these are ever deleted, since JOBDIR may be a folder that holds other things."""


class Job(Component):
    """Resumes only a job that stopped in good order. A killed or finished one starts afresh."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings["JOBDIR"]:
            raise NotConfigured
        from filelock import FileLock, Timeout

        super().__init__(crawler)
        self._folder = folder = Path(crawler.settings["JOBDIR"])
        self._identity = crawl_identity(crawler)
        self._lock = FileLock(folder / "lock", blocking=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._prepare()
        except Timeout:
            raise UserError(
                f"Another crawl is using the JOBDIR {folder}. Wait for it, or choose another."
            ) from None
        except OSError as error:
            raise UserError(unwritable(folder, error)) from None
        crawler.signals.connect(self.engine_started, signals.engine_started)
        crawler.signals.connect(self.engine_stopped, signals.engine_stopped)

    def engine_started(self) -> None:
        """Not earlier: a command that fails on a mistyped feed must not cost the job."""
        (self._folder / _PAUSED).unlink(missing_ok=True)

    def engine_stopped(self) -> None:
        stats = self._crawler.stats
        if stats.get_value(SPOILED) or is_over(self._crawler):
            self._clear()
        else:
            try:
                write_atomically(self._folder / _PAUSED, self._identity)
            except UserError as error:
                stats.set_value("failure", str(error))
        self._lock.release()

    def _prepare(self) -> None:
        paused = self._folder / _PAUSED
        identity = paused.read_text() if paused.exists() else ""
        if identity and not identity.startswith(_SCHEME):
            identity = self._identity_by_items()
        if identity:
            if identity != self._identity:
                raise UserError(
                    f"The JOBDIR {self._folder} holds an unfinished crawl with another source, "
                    "wrapper or patterns. Finish that one, delete the folder, or choose another."
                )
        elif any((self._folder / name).exists() for name in _STATE):
            logger.warning(
                "The job in %s did not stop in good order and cannot be resumed. "
                "Starting again from the beginning.",
                self._folder,
            )
            self._clear()

    def _identity_by_items(self) -> str:
        """The first release's identity hung on its own classes, so its items must tell."""
        spider: Any = self._crawler.spider
        if (wrapper := getattr(spider, "wrapper", None)) is None:
            return self._identity
        with suppress(OSError, ValueError), (self._folder / JOURNAL).open("rb") as journal:
            _, item, *_ = json.loads(journal.readline())
            fits = item.get("site") == wrapper.site and set(item) >= set(wrapper.attributes)
            is_same = fits and set(item) <= set(columns(wrapper)) and spider.in_source(item["url"])
            return self._identity if is_same else "another"
        return ""

    def _clear(self) -> None:
        for path in (self._folder / name for name in _STATE):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def is_over(crawler: Crawler) -> bool:
    """Whether nothing is left for another run to fetch or to store."""
    stats = crawler.stats
    return stats.get_value("finish_reason") == "finished" and not stats.get_value(UNSTORED)


def unwritable(folder: Path | str, error: OSError) -> str:
    return f"The JOBDIR {folder} cannot be written ({error.strerror}). Choose another."


def crawl_identity(crawler: Crawler) -> str:
    """The same for two runs of one crawl, and different when their items would not mix.

    It is made of what the user gave, so that a later release comes to the same.
    """
    location = "keyed_location" if hasattr(crawler.spider, "keyed_location") else "location"
    names = ("name", location, "allow", "deny", "wrapper_text")
    given = [getattr(crawler.spider, name, None) for name in names]
    if wrapper := getattr(crawler.spider, "wrapper", None):
        given += [getattr(wrapper, "site", None), sorted(getattr(wrapper, "attributes", ()))]
    return _SCHEME + hashlib.sha256(repr(given).encode(errors="replace")).hexdigest()[:16]


def kept(spider: Spider, name: str, fresh: _T) -> _T:
    """The object that an earlier run of the job kept under this name, or else the fresh one."""
    state: dict[str, _T] = getattr(spider, "state", {})
    return state.setdefault(name, fresh)
