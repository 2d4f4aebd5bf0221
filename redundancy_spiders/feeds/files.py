"""A feed on this machine, which changes all at once or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import BinaryIO

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.appending import check_appendable, join_feeds

_WRITE_WITHOUT_EMPTYING = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


class FeedFile:
    """Items go to `NAME.partial.EXT`. Only `commit` touches the feed itself."""

    def __init__(self, path: Path, feed_format: str, append: bool = False) -> None:
        self.path = path
        self.format = feed_format
        self.append = append
        self.partial = path.with_name(f"{path.stem}.partial{path.suffix}")

    def check(self) -> None:
        """Refuses a feed that could not be written, before any work is spent on it."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            for path in (self.path, self.partial):
                _try_writing(path)
            if self._has_earlier_items():
                check_appendable(self.path, self.format)
        except OSError as error:
            raise self.unwritable(error) from error

    def open(self) -> BinaryIO:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        file = os.fdopen(os.open(self.partial, _WRITE_WITHOUT_EMPTYING, 0o666), "wb")
        if not _claim(file):
            file.close()
            self.partial = self.partial.with_stem(f"{self.partial.stem}-{os.getpid()}")
            return self.partial.open("wb")
        file.truncate(0)
        return file

    def commit(self) -> None:
        target = self.path.resolve()  # A link stays a link.
        try:
            if self._has_earlier_items():
                self._add_to(target)
            else:
                _replace(target, self.partial)
        except OSError as error:
            raise self.unwritable(error) from error

    def unwritable(self, error: OSError) -> UserError:
        is_blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where its folder should be" if is_blocked else error.strerror
        return UserError(f"Cannot write {self.path}: {cause}. Choose another place for it.")

    def _add_to(self, target: Path) -> None:
        check_appendable(self.path, self.format)  # It may have changed during the crawl.
        joined = self.partial.with_name(f".{self.partial.name}")
        try:
            join_feeds(target, self.partial, joined, self.format)
            _replace(target, joined)
        finally:
            joined.unlink(missing_ok=True)
        self.partial.unlink()

    def _has_earlier_items(self) -> bool:
        return self.append and self.path.exists() and self.path.stat().st_size > 0


def _claim(file: BinaryIO) -> bool:
    """False if another crawl is writing the same file."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Some network drives have no locks.
            return not isinstance(error, BlockingIOError)
    return True


def _try_writing(path: Path) -> None:
    existed = os.path.lexists(path)
    path.open("ab").close()
    if not existed:
        path.unlink()


def _replace(target: Path, new: Path) -> None:
    if target.exists():
        shutil.copymode(target, new)
    shutil.move(new, target)
