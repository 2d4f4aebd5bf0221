"""One scraper's turn: crawl, repair if the site has changed, and write the changes."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from threading import Event

from scrapy.settings import BaseSettings

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.command_output import Outputs
from redundancy_spiders.files import replacing
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.interface import Crawl
from redundancy_spiders.scraper.files import back_up
from redundancy_spiders.scraper.progress import OnProgress, Progress
from redundancy_spiders.scraper.running.entries import Entry
from redundancy_spiders.tables.diff.diffing import diff
from redundancy_spiders.wrappers.identity import key_of

INTERRUPTED = "The run was interrupted."


@dataclass
class Result:
    """A count is None where there was nothing to count, or to compare with."""

    name: str
    wrapper: Path
    rows: int | None = None
    previous_rows: int | None = None
    added: int | None = None
    changed: int | None = None
    removed: int | None = None
    feed: Path | None = None
    """The newest whole one, which after a failure is an earlier run's."""
    changes: Path | None = None
    is_repaired: bool = False
    notes: list[str] = field(default_factory=list)
    error: str | None = None


class Refresh:
    def __init__(self, entry: Entry, stop: Event, on_progress: OnProgress) -> None:
        self._entry, self._stop, self._on_progress = entry, stop, on_progress
        self._feed = entry.folder / "rows.jsonl"
        self._previous = entry.folder / "previous.jsonl"
        """It stays until its changes are written, so a run that is killed loses none of them."""
        self.result = Result(entry.name, entry.wrapper)
        if entry.wrapper.is_file() and self._feed.is_file():
            self.result.feed, self.result.previous_rows = self._feed, _length(self._feed)

    def run(
        self, scraper: Scraper, source: str | None, formats: Sequence[str], settings: BaseSettings
    ) -> None:
        """It fills in `result`, and raises `UserError` if the scraper has failed."""
        if self._feed.is_file() and not self._previous.exists():
            with replacing(self._previous) as copy:
                shutil.copy(self._feed, copy)
        files = dict.fromkeys(self._feed.with_suffix(f".{each}") for each in ("jsonl", *formats))
        feeds = list(map(_as_feed, files))
        crawl = self._crawl(scraper, source, feeds)
        if crawl.is_redesigned:
            crawl = self._repair(scraper, source, feeds, crawl)
        if crawl.failure:
            raise UserError(crawl.failure)
        self.result.feed, self.result.rows = self._feed, crawl.rows
        if self._previous.exists():
            self._write_changes(key_of(scraper.wrapper), settings)
            self._previous.unlink()

    def _crawl(self, scraper: Scraper, source: str | None, feeds: Sequence[str]) -> Crawl:
        crawl = scraper.crawl_to(*feeds, source=source, on_progress=self._tell, stop=self._stop)
        if crawl.is_stopped:
            raise UserError(INTERRUPTED)
        return crawl

    def _repair(
        self, scraper: Scraper, source: str | None, feeds: Sequence[str], failed: Crawl
    ) -> Crawl:
        """Nobody is watching, so the new wrapper is saved only once its crawl has succeeded."""

        def tell(progress: Progress) -> None:
            if self._stop.is_set():
                raise UserError(INTERRUPTED)
            self._tell(progress)

        before = scraper.wrapper.attributes
        try:
            if not scraper.repair(source, on_progress=tell):
                raise UserError("It found no better wrapper.")
            if (crawl := self._crawl(scraper, source, feeds)).failure:
                raise UserError(f"The new wrapper failed too: {crawl.failure}")
        except UserError as error:
            raise UserError(f"{failed.failure} A repair was tried. {error}") from None
        backup = back_up(self._entry.wrapper)
        scraper.save()
        after = scraper.wrapper.attributes
        lost = ", ".join(name for name in before if name not in after)
        self.result.is_repaired = True
        self.result.notes += [
            f"Repaired after a redesign, so check its rows. The old wrapper is {backup}.",
            *([f"The repair did not find {lost}."] if lost else []),
        ]
        return crawl

    def _write_changes(self, key: Sequence[str], settings: BaseSettings) -> None:
        result = self.result
        with diff(self._previous, self._feed, known_key=key) as found:
            result.previous_rows, counts = found.old.length, found.counts
            result.added, result.changed = counts["added"], counts["changed"]
            result.removed = counts["removed"]
            if counts.total():
                path = _unused_name(self._entry.folder / "changes")
                Outputs([_as_feed(path)], settings).write(found.rows, found.groups)
                result.changes = path

    def _tell(self, progress: Progress) -> None:
        if not progress.is_note:
            self._on_progress(progress._replace(site=self._entry.name))


def _as_feed(path: Path) -> str:
    """With its format, since Scrapy would take a colon in the path for the start of one."""
    return f"{path}:{path.suffix[1:]}"


def _unused_name(folder: Path) -> Path:
    now = f"{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}"
    paths = (folder / f"{now}{f'_{number}' if number else ''}.csv" for number in count())
    return next(path for path in paths if not path.exists())


def _length(feed: Path) -> int:
    with feed.open("rb") as lines:
        return sum(1 for _ in lines)
