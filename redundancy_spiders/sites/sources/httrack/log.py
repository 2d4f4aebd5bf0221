"""`hts-cache/new.txt`, which lists each download with its status and its local file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from redundancy_spiders.sites.sources.files import FileTree

LOG = "hts-cache/new.txt"
_ESCAPED_BYTE = re.compile("%[89a-f][0-9a-f]")
_COLUMNS = 10
_STATUS, _URL, _FILE = 3, 7, 8
_LONGEST_LINE = 1 << 16
_ROOT_VOTES = 20


class Download(NamedTuple):
    url: str
    status: int
    file: str


def logged_downloads(tree: FileTree) -> Iterator[Download]:
    """The downloads that were saved, each with its file's name inside the mirror."""
    root = _root_as_logged(tree)
    for download in _downloads(tree):
        if download.file.startswith(root):
            yield download._replace(file=_on_disk(tree, download.file.removeprefix(root)))


def _downloads(tree: FileTree) -> Iterator[Download]:
    if (path := tree.path(LOG)) is None:
        return
    with path.open(encoding="utf-8", errors="surrogateescape") as file:
        while line := file.readline(_LONGEST_LINE):
            cells = line.split("\t")
            if len(cells) != _COLUMNS:
                continue
            code, address, saved = cells[_STATUS], cells[_URL], cells[_FILE]
            if not saved or saved.endswith(".delayed"):
                continue
            status = int(code) if len(code) == 3 and code.isdecimal() else 0
            url = address if "://" in address[: len("https://")] else f"http://{address}"
            url = _ESCAPED_BYTE.sub(lambda escape: escape[0].upper(), url)  # As sites write them.
            yield Download(url, status, saved.replace("\\", "/").replace("%5c", "/"))


def _root_as_logged(tree: FileTree) -> str:
    """Where the mirror stood when it was made, such as `C:/My%20Web%20Sites/films/`."""
    roots = (_root_of(tree, download.file) for download in _downloads(tree))
    votes = Counter(islice((root for root in roots if root is not None), _ROOT_VOTES))
    return max(votes, key=votes.__getitem__, default="")


def _root_of(tree: FileTree, logged: str) -> str | None:
    """What comes before the longest end of this path that is a file in the mirror."""
    parts = logged.split("/")
    for first in range(len(parts)):
        name = "/".join(parts[first:])
        # Every mirror has an index.html of its own, which proves nothing.
        if parts[first] and name != "index.html" and tree.path(_on_disk(tree, name)):
            return logged.removesuffix(name)
    return None


def _on_disk(tree: FileTree, name: str) -> str:
    """The log escapes a name, but leaves alone the escapes that are part of it."""
    if "%" not in name or tree.path(name):
        return name
    return unquote(name, errors="surrogateescape")
