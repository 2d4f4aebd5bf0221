"""How well a label, a heading or a name in markup says what an attribute's names say."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from redundancy_spiders.values.spelling import fold, singular

_STEM = 5
_LEAST_GLUED = 4
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")


@lru_cache(maxsize=1 << 16)
def words_of(text: str) -> tuple[str, ...]:
    """The words of `datePublished`, `date_published` and `Date published:` alike."""
    return tuple(fold(_CAMEL_HUMP.sub(" ", text).replace("%", " percent ")).split())


@lru_cache(maxsize=1 << 16)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(singular(word)[:_STEM] for word in words_of(text) if not word.isdigit())


class Vocabulary:
    """Some names for one thing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_stem: dict[str, list[frozenset[str]]] = defaultdict(list)
        self._glued: set[str] = set()
        self._matches: dict[str, float] = {}
        for name in names:
            self._glued.add(singular("".join(words_of(name))))
            for stem in stems_of(name):
                self._by_stem[stem].append(stems_of(name))
        self._glued.discard("")
        self._long = [name for name in self._glued if len(name) >= _LEAST_GLUED]

    def match(self, text: str) -> float:
        """1 where the text is one of the names, less where they share words, and 0 otherwise."""
        if text not in self._matches:
            self._matches[text] = self._match(text)
        return self._matches[text]

    def best(self, texts: Iterable[str]) -> float:
        return max(map(self.match, texts), default=0)

    def has(self, text: str) -> bool:
        return singular("".join(words_of(text))) in self._glued

    def _match(self, text: str) -> float:
        glued, stems = singular("".join(words_of(text))), stems_of(text)
        if self.has(text):
            return 1
        names = [name for stem in stems for name in self._by_stem.get(stem, ())]
        if names:
            # All of the name matters more than all of the text, which may add a word like `main`.
            shares = (len(n & stems) / (len(n) * math.sqrt(len(stems) + 1)) for n in names)
            return min(1, max(shares))
        if len(stems) == 1:
            return max((len(n) / len(glued) / 2 for n in self._long if n in glued), default=0)
        return 0
