"""A mirror as an archive: from its cache where that is whole, and from its files otherwise."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import unreadable
from redundancy_spiders.pages.decoding import MAX_PAGE_BYTES
from redundancy_spiders.sites.sources.files import FileTree, read_page_file
from redundancy_spiders.sites.sources.httrack import marks
from redundancy_spiders.sites.sources.httrack.cache import cached_body, cached_entries
from redundancy_spiders.sites.sources.httrack.links import Addresses, host_in, query_digits
from redundancy_spiders.sites.sources.httrack.log import LOG, logged_downloads
from redundancy_spiders.sites.sources.index import Entry, IndexedArchive, resolved, url_key
from redundancy_spiders.values.shares import is_half_or_more

_CACHE = "hts-cache/new.zip"
_RUN_LOGS = ("hts-log.txt", "hts-cache/doit.log")
_SAMPLED_PAGES = 20
_SAMPLED_BYTES = 1 << 20
_ROOM_FOR_MARKS = 1000  # Bytes after the first comment, in which the other marks stand.


class Mirror(IndexedArchive):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self._tree = FileTree(root)
        self._cache = self._tree.path(_CACHE)
        self._host_folder = _host_folder(root)
        self._scheme_of = cache(self._guess_scheme)
        self._addresses = Addresses(self._scheme_of, self._host_folder)
        try:
            self._index_log()
            self._index_cache()
        except OSError as error:
            raise unreadable(root / "hts-cache", error) from error
        self._index_files()

    def asset(self, url: str) -> bytes | None:
        entry, parts = self._find(url), urlsplit(url)
        folder = "" if self._host_folder else parts.netloc.replace(":", "_")
        path = f"{folder}{unquote(parts.path)}".lstrip("/")
        hashed = query_digits(parts.query).join(posixpath.splitext(path))
        names = filter(None, [entry and entry.file, path, hashed])
        return next(filter(None, map(self._tree.asset, names)), None) or super().asset(url)

    def _read(self, entry: Entry) -> bytes:
        if self._cache and entry.offset is not None:
            try:
                if (original := cached_body(self._cache, entry)) is not None:
                    return original
            except OSError as error:
                raise unreadable(self._cache, error) from error
        if not entry.file or (path := self._tree.path(entry.file)) is None:
            raise UserError(
                f"The mirror's copy of {entry.url} is damaged or gone. Mirror it again."
            )
        saved = marks.without_marks(read_page_file(path))
        return self._addresses.restored(saved, entry.file, entry.url)

    def _index_log(self) -> None:
        for download in logged_downloads(self._tree):
            self._addresses.add(download.file, download.url, download.status)

    def _index_cache(self) -> None:
        for entry in cached_entries(self._cache) if self._cache else ():
            if entry.file:
                self._addresses.add(entry.file, entry.url, entry.status)
            if not entry.is_page or entry.offset is not None or self._tree.path(entry.file or ""):
                self._add(entry)

    def _index_files(self) -> None:
        """Add the saved pages that the cache lacks, then the redirects, which link to them."""
        has_comments = any(marks.mirrored_from(head) for _, head in _sample(self._tree))
        stubs = []
        for name in _saved_pages(self._tree):
            known = self._addresses.known(name)
            if known and (cached := self._find(known[0])) and cached.file == name:
                continue
            head = self._head(name)
            if entry := self._saved_entry(name, head, known, has_comments):
                self._addresses.add(name, entry.url, entry.status)
                if link := marks.stub_target(head):
                    stubs.append((name, entry.url, link))
                else:
                    self._add(entry)
        for name, url, link in stubs:
            target = self._addresses.target(name, link) or resolved(url, link)
            self._add(Entry(url, 302, location=target))

    def _head(self, name: str) -> bytes:
        """Enough of a file to hold its marks, which a long preamble may push far down."""
        head = self._tree.head(name, marks.HEAD_BYTES)
        if len(head) == marks.HEAD_BYTES and not marks.mirrored_from(head[:-_ROOM_FOR_MARKS]):
            return self._tree.head(name, MAX_PAGE_BYTES)
        return head

    def _saved_entry(
        self, name: str, head: bytes, known: tuple[str, int] | None, has_comments: bool
    ) -> Entry | None:
        """A file's URL is in its comment, else in the log, else its path suggests one."""
        url, status = known or (None, None)
        if commented := marks.mirrored_from(head):
            url = self._with_scheme(commented, logged=url)
            status = 200
        elif not url:
            url = self._addresses.guess(name)
            status = 404 if not head or (has_comments and marks.lacks_comment(head)) else 200
        if not url or not status:
            return None
        return Entry(url, status, "text/html", marks.added_charset(head), file=name)

    def _with_scheme(self, address: str, logged: str | None) -> str:
        if address.startswith(("http://", "https://")):
            return address
        if logged and url_key(logged) == url_key(f"http://{address}"):
            return f"{logged.partition(':')[0]}://{address}"
        return f"{self._scheme_of(address.partition('/')[0])}://{address}"

    def _guess_scheme(self, host: str) -> str:
        """The scheme that the run's arguments, or else the first pages' links, give a host."""
        mention = re.compile(
            rb"(https?)://%s(?![\w.:-])" % re.escape(host.encode("utf-8", "replace"))
        )
        for names in (_RUN_LOGS, islice(self._pages_of(host), _SAMPLED_PAGES)):
            heads = (self._tree.head(name, _SAMPLED_BYTES) for name in names)
            schemes = [scheme for head in heads for scheme in mention.findall(head)]
            if schemes:
                return "https" if is_half_or_more(schemes.count(b"https"), len(schemes)) else "http"
        return "http"

    def _pages_of(self, host: str) -> Iterator[str]:
        folder = host.replace(":", "_")
        is_there = not self._host_folder and self._tree.has_folder(folder)
        return _saved_pages(self._tree, f"{folder}/" if is_there else "")


def is_mirror(root: Path) -> bool:
    """Whether HTTrack made a folder, or the one around it. Pages copied out of one are not one."""
    tree = FileTree(root)
    if any(map(tree.path, (_CACHE, LOG, *_RUN_LOGS))) or _host_folder(root):
        return True
    return marks.is_own_index(tree.head("index.html")) or any(
        _is_from(head, name.partition("/")[0]) for name, head in _sample(tree)
    )


def _host_folder(root: Path) -> str | None:
    """The folder's name, if it is the one that holds a host's pages inside a mirror."""
    name, tree = root.resolve().name, FileTree(root)
    if host_in(name) is None or tree.has_folder(name):
        return None
    return name if any(_is_from(head, name) for _, head in _sample(tree)) else None


def _is_from(head: bytes, folder: str) -> bool:
    address = (marks.mirrored_from(head) or "").removeprefix("https://").removeprefix("http://")
    return address.partition("/")[0] == host_in(folder)


def _sample(tree: FileTree) -> Iterator[tuple[str, bytes]]:
    names = islice(_saved_pages(tree), _SAMPLED_PAGES)
    return ((name, tree.head(name, marks.HEAD_BYTES)) for name in names)


def _saved_pages(tree: FileTree, folder: str = "") -> Iterator[str]:
    for name in tree.names(folder):
        is_own = name.startswith("hts-") or (
            name == "index.html" and marks.is_own_index(tree.head(name))
        )
        if not is_own and tree.holds_page(name):
            yield name
