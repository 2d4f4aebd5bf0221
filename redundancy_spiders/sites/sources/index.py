"""Finding a stored response by its URL, through an index on disk, so that memory stays flat."""

from __future__ import annotations

import re
import sqlite3
import threading
import weakref
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urljoin

from w3lib.url import safe_url_string

from redundancy_spiders.pages.decoding import is_json_type, may_be_html
from redundancy_spiders.sites.sources.archive import Archive, StoredResponse
from redundancy_spiders.sites.sources.wayback import without_toolbar

_BATCH = 500
_CACHE_KIB = 256  # The system caches the file anyway.
_OTHER, _JSON, _HTML = range(3)
_URL = re.compile(
    rb"https?://(?:[^/?#@]*@)?([^/?#]+?)(?::80|:443)?(/[^?#]*)?(?:\?([^#]*))?(?:#.*)?",
    re.IGNORECASE | re.DOTALL,
)
_PLAIN_URL = re.compile(r"https?://[a-z0-9.:-]+/[\w./?=&+,-]*", re.ASCII)
_ESCAPE = re.compile(rb"%([0-9a-fA-F]{2})")


class Entry(NamedTuple):
    """What is known of a response before its body is read."""

    url: str
    status: int = 200
    content_type: str | None = None
    charset: str | None = None
    location: str | None = None
    file: str | None = None
    offset: int | None = None
    """Where its record starts, if it is packed together with others."""

    @property
    def is_page(self) -> bool:
        return (
            self.status == 200
            and may_be_html(self.content_type)
            and not self.url.endswith("/robots.txt")
        )

    @property
    def kind(self) -> int:
        if self.is_page:
            return _HTML
        return _JSON if self.status == 200 and is_json_type(self.content_type) else _OTHER

    @property
    def rank(self) -> int:
        """0 for a failure, 1 for a saved copy and 2 for an original."""
        if self.status != 200:
            return 0
        return 1 if self.offset is None else 2


class ScratchDatabase:
    """A private SQLite file that any thread may use, and that is deleted with this object."""

    def __init__(self, schema: str) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._connection.execute(schema)
        self._lock = threading.Lock()
        weakref.finalize(self, self._connection.close)

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(statement, values).fetchall()


class IndexedArchive(Archive):
    """An archive of HTTP responses. A subclass adds the entries, and reads their bodies."""

    def __init__(self) -> None:
        self._entries = ScratchDatabase(
            "CREATE TABLE entries (key PRIMARY KEY, rank, kind, "
            f"{', '.join(Entry._fields)}) WITHOUT ROWID"
        )

    def urls(self) -> Iterator[str]:
        query = "SELECT key, url FROM entries WHERE key > ? AND kind = ? ORDER BY key LIMIT ?"
        last = b""
        while rows := self._entries.run(query, last, self._page_kind, _BATCH):
            yield from (url for _, url in rows)
            last = rows[-1][0]

    def get(self, url: str) -> StoredResponse | None:
        entry = self._find(url)
        if entry is None:
            return None
        body = without_toolbar(self._read(entry)) if entry.kind == self._page_kind else b""
        return StoredResponse(
            entry.url, body, entry.status, entry.content_type, entry.charset, entry.location
        )

    def __contains__(self, url: str) -> bool:
        return self._find(url) is not None

    def asset(self, url: str) -> bytes | None:
        entry = self._find(url)
        if entry and entry.location:
            entry = self._find(entry.location)
        return (
            self._read(entry)
            if entry and entry.status == 200 and entry.offset is not None
            else None
        )

    def count_others(self) -> int:
        query = "SELECT count(*) FROM entries WHERE kind != ?"
        return int(self._entries.run(query, self._page_kind)[0][0])

    @cached_property
    def _page_kind(self) -> int:
        """JSON counts only where there is no HTML, since ordinary sites have stray files of it."""
        has_html = self._entries.run("SELECT 1 FROM entries WHERE kind = ? LIMIT 1", _HTML)
        return _HTML if has_html else _JSON

    @abstractmethod
    def _read(self, entry: Entry) -> bytes:
        """The body of a page."""

    def _add(self, entry: Entry) -> None:
        """Keep a URL's last success, else its first response. An original beats a copy."""
        url = escaped(entry.url)
        if url is None or (key := url_key(url)) is None:
            return
        # A name that is not UTF-8 holds surrogates, which SQLite takes only as bytes.
        file = entry.file and entry.file.encode("utf-8", "surrogateescape")
        self._entries.run(
            f"INSERT OR REPLACE INTO entries SELECT ?, ?, ?{', ?' * len(entry)} "
            "WHERE NOT EXISTS (SELECT 1 FROM entries WHERE key = ?1 AND (rank > ?2 OR ?2 = 0))",
            *(key, entry.rank, entry.kind),
            *(url, entry.status, entry.content_type, entry.charset, entry.location),
            *(file, entry.offset),
        )

    def _find(self, url: str) -> Entry | None:
        query = f"SELECT {', '.join(Entry._fields)} FROM entries WHERE key = ?"
        for *facts, file, offset in self._entries.run(query, url_key(escaped(url) or "")):
            return Entry._make([*facts, file and file.decode("utf-8", "surrogateescape"), offset])
        return None


def escaped(url: str) -> str | None:
    """A URL as Scrapy would request it, or None if it is malformed."""
    if _PLAIN_URL.fullmatch(url):
        return url
    try:
        raw = url.encode("utf-8", "surrogateescape")
        if not _is_utf8(raw):
            url = re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % ord(byte[0]), raw).decode()
        return safe_url_string(url)
    except ValueError:
        return None


def url_key(url: str) -> bytes | None:
    """One key for every spelling of an HTTP URL. It has no scheme, which a mirror may not keep."""
    parts = _URL.fullmatch(url.encode("utf-8", "replace"))
    if parts is None:
        return None
    host, path, query = parts.groups(b"")
    key = host.lower() + _unescaped(path or b"/", keep=b"/?#%")
    return key + b"?" + _unescaped(query.replace(b"+", b" "), keep=b"&=+#%") if query else key


def _unescaped(text: bytes, keep: bytes) -> bytes:
    def unescape(escape: re.Match[bytes]) -> bytes:
        byte = bytes.fromhex(escape[1].decode())
        return escape[0].upper() if byte in keep else byte

    return _ESCAPE.sub(unescape, text)


def _is_utf8(raw: bytes) -> bool:
    return raw.decode("utf-8", "ignore").encode() == raw


def resolved(url: str, link: str | None) -> str | None:
    """Where a link or a redirect leads, or None if it is missing or malformed."""
    try:
        return escaped(urljoin(url, link.strip())) if link else None
    except ValueError:
        return None
