"""Work that takes longer than a click. It runs in a thread, and can be watched and stopped."""

from __future__ import annotations

import logging
from collections.abc import Callable
from threading import Event, Thread

from redundancy_spiders.errors import UserError
from redundancy_spiders.program import with_program
from redundancy_spiders.scraper.progress import Progress

logger = logging.getLogger(__name__)


class Job:
    def __init__(self, number: int, work: Callable[[Job], object]) -> None:
        self.number = number
        self.stop = Event()
        self.result: object = None
        self._error: str | None = None
        self._progress = Progress("", "starting")
        self.thread = Thread(target=self._run, args=[work], daemon=True)
        self.thread.start()

    @property
    def is_over(self) -> bool:
        return not self.thread.is_alive()

    def tell(self, progress: Progress) -> None:
        if not progress.is_note:
            self._progress = progress

    def tell_or_stop(self, progress: Progress) -> None:
        """For learning, which is stopped by an exception."""
        if self.stop.is_set():
            raise UserError("It was stopped, and nothing has changed.")
        self.tell(progress)

    def as_json(self) -> dict[str, object]:
        return {
            "job": self.number,
            "is_over": self.is_over,
            "error": self._error,
            "result": self.result,
            **self._progress._asdict(),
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
