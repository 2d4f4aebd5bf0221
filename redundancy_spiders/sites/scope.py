"""Which URLs a crawl may request."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.actions import Span, acting_parts
from redundancy_spiders.sites.urls import logs_out, names_a_file, origin_of, site_of
from redundancy_spiders.wrappers.recognition import url_shape

_PAGE_OF_A_SECTION = re.compile(r"(?:/[^/*?]+)+/\*[.\w]*")


class CrawlScope:
    """The sites of the start URLs, narrowed by the user's patterns."""

    def __init__(
        self,
        starts: Sequence[str],
        allow: Iterable[str],
        deny: Iterable[str],
        learned: Iterable[str] = (),
    ) -> None:
        """`learned` are the shapes of URL that gave records at training."""
        self._record_shapes = set(filter(_PAGE_OF_A_SECTION.fullmatch, learned))
        self._chosen = {url[a:b] for url in starts[:1] for a, b in acting_parts(url)}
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

    def lets_rows_lead_to(self, url: str) -> bool:
        """Whether a record's own page may be read. `allow` is about the lists alone."""
        is_risky = self.is_on_site(url) and (names_a_file(url) or self.acts(url))
        return not is_risky and not self.denies(url)

    def acts(self, url: str, link_acts: bool = False) -> bool:
        """Whether to keep away from a URL because it, or the link to it, says that it acts.

        An `allow` pattern overrides that only if its match covers the part that acts: `/film/`
        is no leave to follow `/film/1?add-to-cart=1`.
        """
        parts = [(a, b) for a, b in acting_parts(url) if url[a:b] not in self._chosen]
        if link_acts and not parts:
            parts = [(url.find("?") + 1 or len(origin_of(url)), len(url))]
        if parts and url_shape(url) in self._record_shapes and not logs_out(url):
            return False  # /film/vote is a film.
        return not all(self._allows(url, part) for part in parts)

    def _allows(self, url: str, part: Span) -> bool:
        matches = (match for pattern in self._allow for match in pattern.finditer(url))
        return any(match.start() < part[1] and part[0] < match.end() for match in matches)


def _compile(kind: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UserError(
            f"The {kind} pattern {pattern} is not a regular expression ({error}). "
            "Put a backslash before a sign such as ? or ( that is meant as itself."
        ) from None
