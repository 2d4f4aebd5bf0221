"""The pages that a live sample fetched, kept so that training again costs the site nothing."""

from __future__ import annotations

import gzip
import hashlib
import time
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from redundancy_spiders.wrappers.files import write_atomically

_SHORTEST_SECRET = 6


class _Content(msgspec.Struct):
    fetched_at: float
    pages: dict[str, tuple[str, str] | None] = {}
    """For each URL that was asked for, the URL and the HTML of its page."""
    sitemap: list[str] | None = None


class SampleCache:
    """One site's pages. It holds no header or cookie, and blanks a credential that a page repeats."""

    def __init__(self, folder: Path, identity: Iterable[str], fresh: bool) -> None:
        """`identity` is all that decides what the site answers, but for secrets."""
        digest = hashlib.sha256("\n".join(identity).encode(errors="replace")).hexdigest()
        self._path = folder / f"{digest[:20]}.json.gz"
        stored = None if fresh else self._load()
        self._content = stored or _Content(time.time())
        self._known = len(self.pages)
        self.age = time.time() - stored.fetched_at if stored else None
        """In seconds, if an earlier training left it."""

    @property
    def pages(self) -> dict[str, tuple[str, str] | None]:
        return self._content.pages

    @property
    def sitemap(self) -> list[str] | None:
        return self._content.sitemap

    @sitemap.setter
    def sitemap(self, urls: list[str]) -> None:
        self._content.sitemap = urls

    def save(self) -> None:
        if len(self.pages) > self._known:
            write_atomically(self._path, gzip.compress(msgspec.json.encode(self._content), 3))

    def _load(self) -> _Content | None:
        try:
            return msgspec.json.decode(gzip.decompress(self._path.read_bytes()), type=_Content)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError):
            return None


def blank(text: str, secrets: Iterable[str]) -> str:
    """The text without the secrets. A very short value, such as `1` or `en`, is no secret."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "")
    return text
