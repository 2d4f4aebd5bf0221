"""Running a tool's blocking work, so that the client sees its progress and can cancel it."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

import anyio
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.progress import Watch

_T = TypeVar("_T")

_SECONDS_BETWEEN_REPORTS = 0.5
_LONGEST_ERROR = 2000
_FOR_THE_TERMINAL = re.compile(r"`scrapy | --?[a-z]\w*\b")


class Call(Watch):
    """One call of a tool. Its client's cancelling sets `stop`."""

    def __init__(self, context: Context[Any, Any]) -> None:
        super().__init__()
        self._context = context

    async def run(self, work: Callable[[], _T]) -> _T:
        """A cancelled call waits for its work to stop, so the next one finds the files at rest."""
        outcome: Future[_T] = Future()  # The task group would wrap an exception in a group.
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._report)
            try:
                outcome.set_result(await anyio.to_thread.run_sync(work))
            except Exception as error:
                outcome.set_exception(error)
            tasks.cancel_scope.cancel()
        with as_tool_error():
            return outcome.result()

    async def _report(self) -> None:
        """Progress has to grow and no total is known, so it is the time. The message counts."""
        started = time.monotonic()
        try:
            while True:
                await anyio.sleep(_SECONDS_BETWEEN_REPORTS)
                seconds = round(time.monotonic() - started, 1)
                await self._context.report_progress(seconds, message=self.progress.message)
        finally:
            self.stop.set()


@contextmanager
def as_tool_error() -> Iterator[None]:
    """The client is shown the message of no other exception."""
    try:
        yield
    except UserError as error:
        raise ToolError(_for_an_agent(str(error))) from None


def _for_an_agent(message: str) -> str:
    if len(message) > _LONGEST_ERROR:  # The advice is at the end.
        message = f"{message[: _LONGEST_ERROR // 2]}…{message[-_LONGEST_ERROR // 2 :]}"
    if _FOR_THE_TERMINAL.search(message):
        message += (
            " (Commands and options are for a terminal. Here the tool table learns a site anew,"
            " and takes examples, columns and list_number. Only the user can give settings or"
            " cookies.)"
        )
    return message
