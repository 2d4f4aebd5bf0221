"""Twisted's reactor in a thread of its own, so that the code that uses it is plain and blocking."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future
from importlib import import_module
from threading import Lock, Thread
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess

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
