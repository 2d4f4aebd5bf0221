"""Weak similarity: the cosine of two texts' q-grams, weighted by how rare their words are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from redundancy_spiders.learning.methods.findattrpos.parameters import Parameters
from redundancy_spiders.values.grams import padded_grams
from redundancy_spiders.values.spelling import fold

Tokens: TypeAlias = tuple[str, ...]
Scores: TypeAlias = dict[Tokens, dict[Tokens, float]]
"""For each text, its similarity to some known values."""

_DIGITS = 9  # Scores that differ only by rounding are equal.
_SCORES_AT_ONCE = 4_000_000  # Bounds the memory of a sparse product.


def words_of(text: str) -> Tokens:
    return tuple(fold(text).split())


class WeakSimilarity:
    """Compares texts with the known values of one attribute."""

    def __init__(self, values: Iterable[Tokens]) -> None:
        self._values = sorted(set(values))
        self._holders = Counter(word for value in self._values for word in set(value))
        grams = sorted({gram for word in self._holders for gram in padded_grams(word)})
        self._columns = {gram: column for column, gram in enumerate(grams)}
        self._by_gram = self._matrix(self._values).T.tocsr()
        self._longest = max(map(len, self._values), default=0)

    def score(self, first: Tokens, second: Tokens) -> float:
        one, other = self._vector(first), self._vector(second)
        return math.fsum(weight * other.get(gram, 0) for gram, weight in one.items())

    def search(self, texts: Iterable[Tokens], parameters: Parameters) -> Scores:
        """For each text, the values that are weakly similar."""
        most_words = parameters.length_ratio * (self._longest + 1)
        short = [text for text in texts if 0 < len(text) <= most_words]
        found: Scores = {}
        size = max(1, _SCORES_AT_ONCE // max(1, len(self._values)))
        for start in range(0, len(short), size):
            scores = (self._matrix(short[start : start + size]) @ self._by_gram).tocoo()
            kept = scores.data >= parameters.weak
            for row, column, score in zip(
                scores.row[kept], scores.col[kept], scores.data[kept], strict=True
            ):
                text, value = short[start + row], self._values[column]
                found.setdefault(text, {})[value] = round(score, _DIGITS)
        return found

    def _vector(self, words: Tokens) -> dict[str, float]:
        """Each gram weighs the sum of its words' inverse document frequencies. The length is 1."""
        weights: dict[str, float] = {}
        for word in words:
            rarity = math.log(1 + len(self._values) / self._holders.get(word, 1))
            for gram in padded_grams(word):
                weights[gram] = weights.get(gram, 0) + rarity
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    def _matrix(self, texts: Sequence[Tokens]) -> csr_array[np.float64]:
        weights: list[float] = []
        columns: list[int] = []
        ends = [0]
        for text in texts:
            for gram, weight in self._vector(text).items():
                if gram in self._columns:
                    weights.append(weight)
                    columns.append(self._columns[gram])
            ends.append(len(weights))
        parts = np.array(weights), np.array(columns, dtype=np.int32), np.array(ends, dtype=np.int32)
        return csr_array(parts, shape=(len(texts), len(self._columns)))
