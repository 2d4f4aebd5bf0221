"""Twisted's reactor in a thread of its own, so that the code that uses it is plain and blocking."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Coroutine
from concurrent.futures import Future
from importlib import import_module
from threading import Lock, Thread
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings, default_settings

from redundancy_spiders.crawling import outcome
from redundancy_spiders.errors import UserError

_T = TypeVar("_T")


class Reactor:
    """Make it in the thread that made the process. It starts with its first work, and only once."""

    def __init__(self, process: AsyncCrawlerProcess) -> None:
        self.process = process
        self._loop = asyncio.get_event_loop()
        self._thread = Thread(target=self._run, name="reactor", daemon=True)
        self._starting = Lock()

    def submit(self, work: Coroutine[Any, Any, _T]) -> Future[_T]:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        """Any spider that is still open closes in good order."""
        if self._thread.is_alive():
            reactor: Any = import_module("twisted.internet.reactor")  # The one that was installed.
            reactor.callFromThread(reactor.stop)
            self._thread.join()

    def _run(self) -> None:
        asyncio.set_event_loop(self._loop)
        self.process.start(stop_after_crawl=False, install_signal_handlers=False)


def prepare_reactor(settings: Settings) -> None:
    """Check the settings that choose it, and keep out of the log what is reported anyway."""
    changed = {
        "TWISTED_REACTOR": settings["TWISTED_REACTOR"] != default_settings.TWISTED_REACTOR,
        "TWISTED_REACTOR_ENABLED": not settings.getbool("TWISTED_REACTOR_ENABLED"),
        "FORCE_CRAWLER_PROCESS": settings.getbool("FORCE_CRAWLER_PROCESS"),
    }
    for name in filter(changed.get, changed):
        raise UserError(f"This command needs Twisted's asyncio reactor. Leave out {name}.")
    for name in ("scrapy.core.engine", "scrapy.core.scraper", outcome.logger.name):
        logging.getLogger(name).addFilter(_is_not_reported_anyway)


def _is_not_reported_anyway(record: logging.LogRecord) -> bool:
    """The command prints a failure itself, once and without a traceback."""
    is_user_error = record.exc_info and isinstance(record.exc_info[1], UserError)
    return not is_user_error and not hasattr(record, "is_verdict")
