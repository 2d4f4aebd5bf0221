"""Making JOBDIR safe: one crawl at a time, and no resuming from what cannot be trusted."""

from __future__ import annotations

import hashlib
import logging
import shutil
from pathlib import Path
from typing import Self, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from redundancy_spiders.errors import UserError

logger = logging.getLogger(__name__)

_T = TypeVar("_T")

_PAUSED = "paused"
"""Written once all else is safely on disk. It holds the identity of the crawl."""
_STATE = ("requests.queue", "requests.seen", "spider.state", "items.jl", _PAUSED)
"""Only these are ever deleted, since JOBDIR may be a folder that holds other things."""


class Job:
    """Resumes only a job that stopped in good order. A killed or finished one starts afresh."""

    def __init__(self, crawler: Crawler, folder: Path) -> None:
        from filelock import FileLock, Timeout

        self._crawler = crawler
        self._folder = folder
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
            raise UserError(
                f"The JOBDIR {folder} cannot be written ({error.strerror}). Choose another."
            ) from None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings["JOBDIR"]:
            raise NotConfigured
        job = cls(crawler, Path(crawler.settings["JOBDIR"]))
        crawler.signals.connect(job.engine_started, signals.engine_started)
        crawler.signals.connect(job.engine_stopped, signals.engine_stopped)
        return job

    def engine_started(self) -> None:
        """Not earlier: a command that fails on a mistyped feed must not cost the job."""
        (self._folder / _PAUSED).unlink(missing_ok=True)

    def engine_stopped(self) -> None:
        if self._crawler.stats.get_value("finish_reason") == "finished":
            self._clear()
        else:
            (self._folder / _PAUSED).write_text(self._identity)
        self._lock.release()

    def _prepare(self) -> None:
        paused = self._folder / _PAUSED
        if paused.exists():
            if paused.read_text() != self._identity:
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

    def _clear(self) -> None:
        for path in (self._folder / name for name in _STATE):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def crawl_identity(crawler: Crawler) -> str:
    """The same for two runs of one crawl, and different when their items would not mix."""
    names = ("name", "location", "allow", "deny", "wrapper")
    described = repr([getattr(crawler.spider, name, None) for name in names])
    return hashlib.sha256(described.encode(errors="replace")).hexdigest()[:16]


def kept(spider: Spider, name: str, fresh: _T) -> _T:
    """The object that an earlier run of the job kept under this name, or else the fresh one."""
    state: dict[str, _T] = getattr(spider, "state", {})
    return state.setdefault(name, fresh)
