"""Comparing texts by their q-grams: the runs of three characters in their words."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import lru_cache

Q = 3


def plain_grams(text: str) -> frozenset[str]:
    """The grams of a text's words in lower case. A short word is one gram."""
    return frozenset(gram for word in text.lower().split() for gram in _runs(word))


@lru_cache(maxsize=1 << 16)
def padded_grams(word: str) -> frozenset[str]:
    """The grams of a word with `##` at both ends, so that its edges count as much as its middle."""
    padding = "#" * (Q - 1)
    return frozenset(_runs(padding + word + padding))


def jaccard(first: Set[str], second: Set[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def cosine(first: Set[str], second: Set[str]) -> float:
    shared = len(first & second)
    return shared / math.sqrt(len(first) * len(second)) if shared else 0.0


class JaccardIndex:
    """Tells whether a text is more similar than a threshold to any of many values."""

    def __init__(self, values: Iterable[str], threshold: float) -> None:
        self._threshold = threshold
        self._holders: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
        for grams in set(map(plain_grams, values)):
            for gram in grams:
                self._holders[gram].append(grams)

    def matches(self, grams: frozenset[str]) -> bool:
        # A similar value lacks few of the grams, so it holds one of the few rarest.
        spare = math.ceil((1 - self._threshold) * len(grams))
        rarest = sorted((self._holders.get(gram, ()) for gram in grams), key=len)[: spare + 1]
        return any(jaccard(grams, value) > self._threshold for row in rarest for value in row)


def _runs(word: str) -> list[str]:
    return [word[start : start + Q] for start in range(max(1, len(word) - Q + 1))]
