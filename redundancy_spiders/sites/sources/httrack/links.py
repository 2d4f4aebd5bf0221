"""Turning the local links in a saved page back into the site's own."""

from __future__ import annotations

import hashlib
import html
import posixpath
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import unquote

from redundancy_spiders.sites.sources.httrack.marks import decode_url
from redundancy_spiders.sites.sources.index import ScratchDatabase, escaped

_TAG = re.compile(rb"""<[a-zA-Z](?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+""")
_LINK = re.compile(
    rb"""(\s(?:href|src|data-src|action|poster|background)\s*=\s*)("[^"]*"|'[^']*'|[^\s"'>]+)""",
    re.IGNORECASE,
)
_NOT_LOCAL = re.compile(r"[/#?{$]|[\w+.-]+:|$")
_ORIGIN = re.compile(r"[^/]*//[^/]*")
_HOST_FOLDER = re.compile(r"(?P<host>[\w-]+(?:\.[\w-]+?)+|localhost)(?:_(?P<port>\d+))?")


class Addresses:
    """The URL that each file of a mirror was saved from."""

    def __init__(self, scheme_of: Callable[[str], str], host: str | None = None) -> None:
        """`host` is given where the files are those of one host's folder."""
        self._files = ScratchDatabase("CREATE TABLE files (key PRIMARY KEY, url, status)")
        self._scheme_of = scheme_of
        self._folder = f"{host}/" if host else ""

    def add(self, name: str, url: str, status: int = 200) -> None:
        query = "INSERT OR REPLACE INTO files VALUES (?, ?, ?)"
        self._files.run(query, self._key(name), escaped(url), status)

    def known(self, name: str) -> tuple[str, int] | None:
        """The URL and the status that a file was saved with."""
        query = "SELECT url, status FROM files WHERE key = ? AND url NOTNULL"
        return next(iter(self._files.run(query, self._key(name))), None)

    def guess(self, name: str, query: str = "") -> str | None:
        """The URL that a file's own path suggests."""
        folder, _, path = posixpath.normpath(self._folder + name).partition("/")
        if not path or (host := host_in(folder)) is None:
            return None
        if query:
            stem, suffix = posixpath.splitext(path)
            path = f"{stem.removesuffix(query_digits(query))}{suffix}?{query}"
        path = re.sub(r"/(https?)_/", r"/\1://", path)  # A Wayback capture has a URL in its path.
        return escaped(f"{self._scheme_of(host)}://{host}/{path}")

    def target(self, name: str, link: str) -> str | None:
        """The URL of a link in the named file, or None if it is not to another local file."""
        if _NOT_LOCAL.match(link):
            return None
        link, mark, fragment = link.partition("#")
        path, _, query = link.partition("?")
        linked = posixpath.join(posixpath.dirname(name), unquote(path, errors="surrogateescape"))
        known = self.known(linked)
        url = known[0] if known else self.guess(linked, query)
        return url and url + mark + fragment

    def restored(self, saved: bytes, name: str, url: str) -> bytes:
        """A saved page with its links restored. Those within its site start at the root."""
        origin = _ORIGIN.findall(url)[0]

        def restore(attribute: re.Match[bytes]) -> bytes:
            link = decode_url(attribute[2].strip(b"\"'")).replace("&amp;", "&")
            if (target := self.target(name, link)) is None:
                return attribute[0]
            if target.startswith(f"{origin}/") and not target.startswith(f"{origin}//"):
                target = target.removeprefix(origin)
            value = html.escape(target).encode("utf-8", "surrogateescape")
            return b'%s"%s"' % (attribute[1], value)

        return _TAG.sub(lambda tag: _LINK.sub(restore, tag[0]), saved)

    def _key(self, name: str) -> bytes:
        """Windows and macOS may change a name's case or its accents' form."""
        path = posixpath.normpath(self._folder + name)
        return unicodedata.normalize("NFC", path).lower().encode("utf-8", "surrogateescape")


def host_in(folder: str) -> str | None:
    """The host that a folder is named after: `example.org_8080` is `example.org:8080`."""
    match = _HOST_FOLDER.fullmatch(folder)
    return match and ":".join(filter(None, match.group("host", "port")))


def query_digits(query: str) -> str:
    """`logo.png?v=2` is saved as `logo`, these four digits and `.png`."""
    return hashlib.md5(query.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()[:4]
