"""The fetcher that runs Scrapy in a child process, for a Python caller.

Twisted's reactor runs once in a process, and the caller may have a use for it. Calls and answers
are pickled over the child's standard input and output, so no credential is on a command line.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.interface import Session

_WORKER = "redundancy_spiders.scraper.fetchers.worker"
_SECONDS_TO_CLOSE = 5


class ChildFetcher:
    """Each session is a new child. `arguments` are a spider's, as `-a` gives them."""

    def __init__(
        self,
        arguments: Mapping[str, str] | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        self._setup = dict(arguments or {}), dict(settings or {})

    @contextmanager
    def session(self) -> Iterator[Session]:
        child = _Child()
        try:
            child.call("set_up", *self._setup)
            yield cast("Session", child)
        finally:
            child.close()


class _Child:
    """Stands for the child's session: each method call is made there."""

    def __init__(self) -> None:
        paths = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = os.environ | {
            "SCRAPY_SETTINGS_MODULE": "redundancy_spiders.settings",
            "PYTHONPATH": os.pathsep.join(paths),
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", _WORKER],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the caller, who then stops the child.
        )
        # In a thread, so that Ctrl-C cannot leave half of an answer in the pipe.
        self._calls = ThreadPoolExecutor(1)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: self.call(method, *arguments)

    def call(self, method: str, *arguments: object) -> Any:
        answer = self._calls.submit(self._exchange, pickle.dumps((method, arguments))).result()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(_SECONDS_TO_CLOSE)
        with suppress(OSError), self._process:
            self._process.kill()
            self._calls.shutdown()

    def _exchange(self, call: bytes) -> object:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        try:
            requests.write(call)
            requests.flush()
            return pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            return UserError("Scrapy's process ended early. Its standard error says why.")
