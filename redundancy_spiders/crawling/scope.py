"""Which URLs a crawl may request."""

from __future__ import annotations

import re
from collections.abc import Iterable

from redundancy_spiders.crawling.urls import site_of
from redundancy_spiders.errors import UserError


class Scope:
    """The sites of the start URLs, narrowed by the user's patterns."""

    def __init__(self, starts: Iterable[str], allow: Iterable[str], deny: Iterable[str]) -> None:
        self._sites = set(map(site_of, starts)) - {None}
        self._allow = [_compile("allow", pattern) for pattern in allow if pattern]
        self._deny = [_compile("deny", pattern) for pattern in deny if pattern]

    def is_on_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    def denies(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._deny)

    def wants(self, url: str) -> bool:
        is_allowed = not self._allow or any(pattern.search(url) for pattern in self._allow)
        return is_allowed and not self.denies(url)


def _compile(kind: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UserError(
            f"The {kind} pattern {pattern} is not a regular expression ({error}). "
            "Put a backslash before a sign such as ? or ( that is meant as itself."
        ) from None
