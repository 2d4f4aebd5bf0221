"""A feed on this machine, which changes all at once or not at all."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from filelock import BaseFileLock, Timeout

from redundancy_spiders.errors import UserError, require_extra
from redundancy_spiders.feeds.appending import check_appendable, join_feeds
from redundancy_spiders.files import (
    lock_for,
    move_into_place,
    refuse_read_only,
    refuse_replacing,
    replacing,
    start_like,
    turn_at,
)


class FeedFile:
    """Items go to `NAME.partial.EXT`. Only `commit` touches the feed itself."""

    def __init__(self, path: Path, feed_format: str, append: bool = False) -> None:
        self.path = path
        self.format = feed_format
        self.append = append
        self._target = path.resolve() if os.path.islink(path) else path  # noqa: PTH114 (Path raises on a long name)
        self.partial = self._partial(1)
        self._claim: BaseFileLock | None = None

    def check(self) -> None:
        """Refuses a feed that could not be written, before any work is spent on it."""
        check_format(self.format)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            refuse_read_only(self.path)
            _check_writable(self.path)
            _check_writable(self.partial)
            if self._has_earlier_items():
                check_appendable(self.path, self.format)
        except OSError as error:
            raise self.unwritable(error) from error

    def spare(self, inputs: Collection[str | os.PathLike[str]]) -> None:
        """Refuses a feed that would take the place of a file that is being read."""
        for path in (self.path, self.partial):
            refuse_replacing(path, inputs)

    def open(self) -> BinaryIO:
        """The first partial file that no other crawl has. It is ours until `release`."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            self.partial = self._partial(number)
            self._claim = lock_for(self.partial)
            with suppress(Timeout):
                self._claim.acquire(blocking=False)
                break
        start_like(self.partial, self._target)
        return self.partial.open("wb")

    def commit(self) -> None:
        """Crawls that end together take turns, so that each adds to what the last one left."""
        try:
            with turn_at(self.path):
                if self._has_earlier_items():
                    self._add_to_earlier_items()
                else:
                    move_into_place(self.partial, self._target)
        except OSError as error:
            raise self.unwritable(error) from error
        finally:
            self.release()

    def release(self) -> None:
        if self._claim:
            self._claim.release()

    def unwritable(self, error: OSError) -> UserError:
        is_blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where its folder should be" if is_blocked else error.strerror
        return UserError(f"Cannot write {self.path}: {cause}. Choose another place for it.")

    def _partial(self, number: int) -> Path:
        mark = "partial" if number == 1 else f"partial-{number}"
        return self._target.with_name(f"{self._target.stem}.{mark}{self._target.suffix}")

    def _add_to_earlier_items(self) -> None:
        check_appendable(self.path, self.format)  # It may have changed during the crawl.
        with replacing(self._target) as joined:
            join_feeds(self._target, self.partial, joined, self.format)
        self.partial.unlink()

    def _has_earlier_items(self) -> bool:
        return self.append and self.path.exists() and self.path.stat().st_size > 0


def check_format(feed_format: str) -> None:
    if feed_format == "parquet":
        require_extra("pyarrow", "parquet", "A Parquet feed")


def _check_writable(path: Path) -> None:
    """It makes and removes no file of that name, since another crawl may be about to."""
    if path.exists():
        with suppress(FileNotFoundError):
            os.close(os.open(path, os.O_WRONLY))
    else:
        TemporaryFile(dir=path.parent).close()
