"""The pages that a live sample fetched, kept so that training again costs the site nothing."""

from __future__ import annotations

import gzip
import hashlib
import time
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from redundancy_spiders.files import write_atomically
from redundancy_spiders.learning.sampling.secrets import Secrets
from redundancy_spiders.learning.sampling.visits import Fetched


class _Content(msgspec.Struct):
    fetched_at: float
    pages: dict[str, Fetched | None] = {}
    sitemap: list[str] | None = None


class SampleCache:
    """What each URL of one site gave. It holds no header, no cookie and no other credential."""

    def __init__(
        self, folder: Path, identity: Iterable[str], fresh: bool, secrets: Secrets
    ) -> None:
        """`identity` is all that decides what the site answers, the account included."""
        self._secrets = secrets
        digest = hashlib.sha256("\n".join(identity).encode(errors="replace")).hexdigest()
        self._path = folder / f"{digest[:20]}.json.gz"
        stored = None if fresh else self._load()
        self.age = time.time() - stored.fetched_at if stored else None
        """In seconds, if an earlier training left it."""
        content = stored or _Content(time.time())
        self.sitemap = content.sitemap and list(map(secrets.restored, content.sitemap))
        self._fetched_at = content.fetched_at
        self._pages = _rewritten(content.pages, secrets.restored)
        self.earlier_urls = frozenset(self._pages)
        self._stored = len(self._pages), self.sitemap

    def __contains__(self, url: str) -> bool:
        return url in self._pages

    def __getitem__(self, url: str) -> Fetched | None:
        return self._pages[url]

    def urls(self) -> list[str]:
        """Those that gave a page."""
        return [url for url, fetched in self._pages.items() if fetched]

    def page_at(self, url: str) -> Fetched | None:
        """The page that was asked for under a URL, or that a redirect led to."""
        moved = (each for each in self._pages.values() if each and each.url == url)
        return self._pages.get(url) or next(moved, None)

    def put(self, url: str, fetched: Fetched) -> None:
        """Keep a page. Pages do repeat a session's token, so that is taken out of it."""
        self._pages[url] = Fetched(*map(self._secrets.blanked, fetched))

    def put_nothing(self, url: str) -> None:
        self._pages[url] = None

    def save(self) -> None:
        if (len(self._pages), self.sitemap) != self._stored and any(self._pages.values()):
            pages = _rewritten(self._pages, self._secrets.hidden)
            sitemap = self.sitemap and list(map(self._secrets.hidden, self.sitemap))
            content = msgspec.json.encode(_Content(self._fetched_at, pages, sitemap))
            write_atomically(self._path, gzip.compress(content, compresslevel=3))
            self._path.parent.chmod(0o700)  # The pages may be from behind a login.

    def _load(self) -> _Content | None:
        try:
            return msgspec.json.decode(gzip.decompress(self._path.read_bytes()), type=_Content)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError):
            return None


def _rewritten(
    pages: dict[str, Fetched | None], rewrite: Callable[[str], str]
) -> dict[str, Fetched | None]:
    return {rewrite(url): page and Fetched(*map(rewrite, page)) for url, page in pages.items()}
