"""Replacing a file all at once, so that nobody meets half of it, and taking turns at it."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from redundancy_spiders.errors import UserError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SECONDS_TO_WAIT_FOR_A_TURN = 600


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. It takes the file's place if the block ends without an error."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        refuse_read_only(path)
        try:
            start_like(draft, target)
            yield draft
            move_into_place(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


def start_like(draft: Path, model: Path) -> None:
    """Makes an empty file that nobody can read who cannot read its model."""
    draft.unlink(missing_ok=True)
    if not model.exists():
        draft.touch()
        return
    status = model.stat()
    draft.touch(stat.S_IRUSR | stat.S_IWUSR)
    with suppress(PermissionError, AttributeError):  # Not a group of ours, or Windows.
        os.chown(draft, -1, status.st_gid)
    of_group = 0 if draft.stat().st_gid == status.st_gid else stat.S_IRWXG
    draft.chmod(stat.S_IMODE(status.st_mode) & ~of_group | stat.S_IWUSR)


def refuse_read_only(path: Path) -> None:
    """Moving a file into its place would succeed, since that needs only the folder's leave."""
    if os.path.isfile(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):  # noqa: PTH113 (Path raises on a long name)
        raise UserError(f"{path} is read-only. Make it writable, or name another file.")


def refuse_replacing(output: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """An input may be there under another name, by a link or in another case."""
    for given in inputs:
        with suppress(OSError, ValueError):  # Either is no file.
            if output.is_file() and output.samefile(os.path.expanduser(given)):  # noqa: PTH111 (it spares an unknown ~name)
                raise UserError(
                    f"{output} would be overwritten, and this command needs it. "
                    "Name another file for the output."
                )


def move_into_place(draft: Path, path: Path) -> None:
    """A link stays a link, and the file keeps its permissions."""
    target = path.resolve()
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


def lock_for(path: Path) -> BaseFileLock:
    """This kind leaves no file behind, works on network drives, and lapses if its owner dies."""
    from filelock import SoftFileLock

    return SoftFileLock(path.with_name(f".{path.name}.lock"), thread_local=False)


def turn_at(path: Path) -> AbstractContextManager[None]:
    """No other crawl or scraper writes the file meanwhile."""
    lock = lock_for(path.resolve())
    taken = f"Another process keeps {path} locked. If none runs, delete {lock.lock_file}."
    return locked(lock, _SECONDS_TO_WAIT_FOR_A_TURN, taken, path)


@contextmanager
def locked(lock: BaseFileLock, seconds: float, if_taken: str, written: Path) -> Iterator[None]:
    """Waits so long for the lock, which guards the file or folder that is to be `written`."""
    with ExitStack() as stack:
        try:
            stack.enter_context(lock.acquire(seconds))
        except TimeoutError:
            raise UserError(if_taken) from None
        except OSError as error:
            raise _unwritable(written, error) from None
        yield


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(
        f"{path} cannot be written ({error.strerror}). Choose a folder that you can write to."
    )


def unreadable(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.")
