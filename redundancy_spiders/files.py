"""Replacing a file all at once, so that a failure or a reader never meets half of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from redundancy_spiders.errors import UserError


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
        try:
            yield draft
            move_into_place(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"{path} cannot be written ({error.strerror}). Choose a folder that you can write to."
        ) from None


def move_into_place(draft: Path, path: Path) -> None:
    """A link stays a link, and the file keeps its permissions."""
    target = path.resolve()
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
