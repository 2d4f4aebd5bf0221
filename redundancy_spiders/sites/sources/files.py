"""Reading the files under a folder, and none outside it."""

from __future__ import annotations

import mimetypes
import os
import re
import stat
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO
from urllib.parse import unquote_to_bytes

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import unreadable
from redundancy_spiders.pages.decoding import MAX_PAGE_BYTES, SNIFFED_BYTES, looks_like_html

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_ASSET_SUFFIXES = tuple(
    ".css .avif .bmp .gif .ico .jpeg .jpg .png .svg .webp .otf .ttf .woff .woff2".split()
)
_BEFORE_DRIVE = re.compile(r"^/+(?=[A-Za-z]:)")
_MEDIA_SUFFIXES = tuple(
    suffix
    for suffix, kind in mimetypes.types_map.items()
    if kind.startswith(("image/", "audio/", "video/")) or suffix in (".css", ".js", ".pdf")
)


class FileTree:
    """The files under a root, each named by its relative path with `/` between the parts."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._real_folder = lru_cache(maxsize=1024)(
            lambda folder: Path(os.path.realpath(self._root / folder))
        )

    def names(self, folder: str = "") -> Iterator[str]:
        """Every file that is not hidden, in order of name. No link to a folder is followed."""
        path = self._root / folder
        try:
            with os.scandir(path) as entries:
                listed = sorted(
                    f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name
                    for entry in entries
                    if not entry.name.startswith(".") and self._is_ordinary(entry, folder)
                )
        except OSError as error:
            raise unreadable(path, error) from error
        for name in listed:
            if name.endswith("/"):
                yield from self.names(folder + name)
            else:
                yield folder + name

    def path(self, name: str) -> Path | None:
        """The real path of a regular file, unless `..` or a link takes it out of the root."""
        folder, _, file = name.rpartition("/")
        try:
            path = self._real_folder(folder) / file
            mode = path.lstat().st_mode
            if stat.S_ISLNK(mode):
                path = Path(os.path.realpath(path))
                mode = path.stat().st_mode
        except (OSError, ValueError):  # It is missing, or its name is too long or holds a NUL.
            return None
        is_inside = path.parts[: len(self._root.parts)] == self._root.parts
        return path if is_inside and stat.S_ISREG(mode) and ".." not in path.parts else None

    def has_folder(self, name: str) -> bool:
        """Whether a folder of this name, and not a link to one, stands right under the root."""
        return any(
            path.name == name and path.is_dir() and not path.is_symlink()
            for path in self._root.iterdir()
        )

    def head(self, name: str, size: int = SNIFFED_BYTES) -> bytes:
        """The first bytes of a file, or none if it cannot be read."""
        path = self.path(name)
        return head_of(path, size) if path else b""

    def asset(self, name: str) -> bytes | None:
        """The content of a style sheet, picture or font, and of no other kind of file."""
        path = self.path(name) if name.lower().endswith(_ASSET_SUFFIXES) else None
        return read_page_file(path) if path else None

    def holds_page(self, name: str) -> bool:
        """Whether a file is meant as a page: by its suffix, or else by how it starts."""
        lowered = name.lower()
        if lowered.endswith(HTML_SUFFIXES):
            return True
        return not lowered.endswith(_MEDIA_SUFFIXES) and looks_like_html(self.head(name))

    def _is_ordinary(self, entry: os.DirEntry[str], folder: str) -> bool:
        if entry.is_symlink():
            return self.path(folder + entry.name) is not None
        return entry.is_file() or entry.is_dir()


def head_of(path: Path, size: int = SNIFFED_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def read_page_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise too_large(path)
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def read_limited(stream: IO[bytes], url: str) -> bytes:
    """A page from a stream that may unpack to any size."""
    chunks, size = [], 0
    while chunk := stream.read(1 << 20):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_PAGE_BYTES:
            raise too_large(url)
    return b"".join(chunks)


def too_large(page: Path | str) -> UserError:
    return UserError(f"{page} is over the limit of {MAX_PAGE_BYTES >> 20} MB a page. Leave it out.")


def absolute(path: Path) -> Path:
    """The full path as the user named it: without `..`, and with its links still in it."""
    named = Path(os.path.normpath(path.absolute()))
    return named if named.resolve() == path.resolve() else path.resolve()


def path_in_uri(uri: str) -> Path | None:
    """The path in a `file:` URI, or None for any other text."""
    name = file_name_in(uri, on_windows=os.name == "nt")
    return None if name is None else Path(os.path.normpath(name))


def file_name_in(uri: str, on_windows: bool) -> str | None:
    """Only Windows has a path for `file://HOST/SHARE`."""
    if uri[:5].lower() != "file:":
        return None
    rest = uri[5:].partition("#")[0].partition("?")[0]
    if rest.startswith("//"):
        host, slash, path = rest[2:].partition("/")
        if host.lower() in ("", "localhost"):
            rest = slash + path
        elif not on_windows:
            return None
    name = os.fsdecode(unquote_to_bytes(rest.encode("utf-8", "replace")))
    return _BEFORE_DRIVE.sub("", name) if on_windows else name
