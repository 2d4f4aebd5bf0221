"""The user's cookies and headers, where a sampled page repeats them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from redundancy_spiders.sites.sources.passwords import looks_like_token

_SHORTEST = 6
_LOGIN_NAME = re.compile(r"sess|sid\b|token|auth|key|secret|[cx]srf|pass|jwt|login|logged", re.I)
_WORD = re.compile(r"[A-Za-z][a-z]{0,15}")
_STAND_IN = re.compile("\0(\\d+)\0")


class Secrets:
    """`given` are names with their values."""

    def __init__(self, given: Iterable[tuple[str, str]] = ()) -> None:
        pairs = {(name, value) for name, value in given if len(value) >= _SHORTEST}
        self._pairs = sorted(pairs, key=lambda pair: (-len(pair[1]), pair))

    def blanked(self, text: str) -> str:
        """A page without what may be a login, so that no wrapper or report can quote that.

        A preference stays, and so does an id where the site's addresses are made of it.
        """
        for name, value in self._pairs:
            if _LOGIN_NAME.search(name) and not _WORD.fullmatch(value):
                text = text.replace(value, "")
            elif looks_like_token(value):
                text = re.sub(f"(?<!/)(?<!{re.escape(name)}=){re.escape(value)}", "", text)
        return text

    def hidden(self, text: str) -> str:
        """For the disk: a stand-in takes the place of each value, whether it is secret or not."""
        numbers = {value: number for number, (_, value) in enumerate(self._pairs)}
        if not numbers:
            return text
        values = "|".join(map(re.escape, numbers))
        return re.sub(values, lambda found: f"\0{numbers[found[0]]}\0", text.replace("\0", ""))

    def restored(self, text: str) -> str:
        if not self._pairs:
            return text
        return _STAND_IN.sub(lambda found: self._pairs[int(found[1])][1], text)
