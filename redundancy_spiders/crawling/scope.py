"""Which URLs a crawl may request."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import urlsplit


class Scope:
    def __init__(self, starts: Iterable[str], allow: Iterable[str], deny: Iterable[str]) -> None:
        self._sites = {urlsplit(url).netloc for url in starts}
        self._allow = list(map(re.compile, allow))
        self._deny = list(map(re.compile, deny))

    def wants(self, url: str) -> bool:
        if any(pattern.search(url) for pattern in self._deny):
            return False
        return not self._allow or any(pattern.search(url) for pattern in self._allow)

    def is_on_site(self, url: str) -> bool:
        return urlsplit(url).netloc in self._sites
