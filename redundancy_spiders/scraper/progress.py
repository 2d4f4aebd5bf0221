"""What a scraper tells of its work while it learns or crawls."""

from collections.abc import Callable
from threading import Event
from typing import NamedTuple, TypeAlias

from redundancy_spiders.errors import UserError


class Progress(NamedTuple):
    site: str
    message: str
    """What it is doing and has found so far. It takes the place of the site's last message."""
    is_note: bool = False
    """The message stays true, and is worth keeping in view: that the sample is cached, say."""
    pages: int = 0
    rows: int = 0
    """These two count for a crawl."""
    stated_total: int | None = None
    """The rows at which a crawl should end, if the site says."""


OnProgress: TypeAlias = Callable[[Progress], object]


def ignore(progress: Progress) -> None:
    """The callback of a caller who gave none."""


class Watch:
    """The latest progress of work that runs in another thread, and the event that stops it."""

    def __init__(self) -> None:
        self.progress = Progress("", "starting")
        self.stop = Event()

    def tell(self, progress: Progress) -> None:
        if not progress.is_note:
            self.progress = progress

    def tell_or_stop(self, progress: Progress) -> None:
        """For learning, which is stopped by an exception."""
        if self.stop.is_set():
            raise UserError("It was stopped, and nothing has changed.")
        self.tell(progress)
