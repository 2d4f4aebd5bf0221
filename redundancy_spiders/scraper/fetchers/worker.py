"""The child's side of `ChildFetcher`. It answers calls until its standard input ends."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.local import LocalFetcher, LocalSession
from redundancy_spiders.scraper.fetchers.reactor import Reactor, prepare_reactor


class Worker(ExitStack):
    session: LocalSession

    def set_up(self, arguments: dict[str, str], given: dict[str, object]) -> None:
        settings = get_project_settings()
        settings.setdict(given, "cmdline")
        prepare_reactor(settings)
        reactor = Reactor(AsyncCrawlerProcess(settings))
        self.callback(reactor.close)
        self.session = self.enter_context(LocalFetcher(reactor, arguments).session())

    def answer(self, method: str, arguments: tuple[Any, ...]) -> object:
        try:
            return getattr(self if method == "set_up" else self.session, method)(*arguments)
        except UserError as error:
            return error
        except Exception:  # Not every exception can be pickled.
            return RuntimeError(traceback.format_exc())


def main() -> None:
    gc.freeze()  # What is loaded by now stays, so no collection need look at it again.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Nothing else may write among the answers.
    with suppress(BrokenPipeError), answers, Worker() as worker:
        for method, arguments in _calls():
            pickle.dump(worker.answer(method, arguments), answers)
            answers.flush()


def _calls() -> Iterator[tuple[str, tuple[Any, ...]]]:
    with suppress(EOFError):
        while True:
            yield pickle.load(sys.stdin.buffer)


if __name__ == "__main__":
    main()
