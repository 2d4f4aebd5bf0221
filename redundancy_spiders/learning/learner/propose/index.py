"""Finding, among thousands of columns, those whose text in one scope is like a known value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from redundancy_spiders.learning.learner.knowledge.agreement import likeness, numbers_in
from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Column
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.spelling import fold


class TextIndex:
    def __init__(self, columns: Iterable[Column], scope: int) -> None:
        self._columns: dict[str, list[Column]] = defaultdict(list)
        for column in columns:
            for text in column.texts(scope):
                self._columns[text].append(column)
        self._letters = [(phrase_key(text), text) for text in self._columns]
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for text in self._columns:
            for word in set(fold(text).split()) if len(text) <= PARAMETERS.long_text else ():
                self._by_word[word].append(text)
        short = (text for text in self._columns if len(text) <= 2 * PARAMETERS.longest_label)
        self._numeric = [text for text in short if numbers_in(text)]

    def columns_like(self, value: str, kind: str) -> Iterator[Column]:
        return (
            column for text in set(self._texts_like(value, kind)) for column in self._columns[text]
        )

    def _texts_like(self, value: str, kind: str) -> Iterator[str]:
        if key := phrase_key(value):
            yield from (text for letters, text in self._letters if key in letters)
        elif value in self._columns:
            yield value
        words = set(fold(value).split())
        shared = Counter(text for word in words for text in self._by_word.get(word, ()))
        for text, count in shared.items():
            if 2 * count >= len(words) and len(text) <= 3 * len(value) + PARAMETERS.longest_label:
                yield text
        if kind not in ("text", "url"):
            for text in self._numeric:
                if likeness(text, value, "number") or (
                    kind != "number" and readings_in(kind, text)
                ):
                    yield text
