"""Work that takes longer than a click. It runs in a thread, and can be watched and stopped."""

from __future__ import annotations

import logging
from collections.abc import Callable
from threading import Thread

from redundancy_spiders.errors import UserError
from redundancy_spiders.program import with_program
from redundancy_spiders.scraper.progress import Watch

logger = logging.getLogger(__name__)


class Job(Watch):
    def __init__(self, number: int, work: Callable[[Job], object]) -> None:
        super().__init__()
        self.number = number
        self.result: object = None
        self._error: str | None = None
        self.thread = Thread(target=self._run, args=[work], daemon=True)
        self.thread.start()

    @property
    def is_over(self) -> bool:
        return not self.thread.is_alive()

    def as_json(self) -> dict[str, object]:
        return {
            "job": self.number,
            "is_over": self.is_over,
            "error": self._error,
            "result": self.result,
            **self.progress._asdict(),
        }

    def _run(self, work: Callable[[Job], object]) -> None:
        try:
            self.result = work(self)
        except Exception as error:
            self._error = explained(error)


def explained(error: Exception) -> str:
    """An error in words for the page. One that is no `UserError` also goes to the log."""
    if isinstance(error, UserError):
        return with_program(str(error))
    logger.error("The review met an error.", exc_info=error)
    return (
        f"The program met an error of its own ({type(error).__name__}). Your saved work is safe. "
        "The terminal shows where it happened."
    )
