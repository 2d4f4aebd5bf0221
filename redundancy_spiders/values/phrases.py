"""Finding known phrases in a text, in time that does not grow with their number."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from redundancy_spiders.values.spelling import fold

# Chinese, Japanese and Thai put no spaces between words, so there each character is one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


@lru_cache(maxsize=1 << 16)
def phrase_key(text: str) -> str:
    """One key for `F-150` and `f150`, and for `Citroën` and `CITROEN`."""
    return fold(text).replace(" ", "")


class Phrases:
    """A set of phrases. They match whole words, whatever the case, accents and punctuation."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._keys = {key for phrase in phrases if (key := phrase_key(phrase))}
        self._beginnings = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}

    def __contains__(self, text: str) -> bool:
        return phrase_key(text) in self._keys

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each phrase starts and ends, from the left. The longest wins."""
        words = list(_WORD.finditer(text))
        keys = [phrase_key(word[0]) for word in words]
        taken = 0
        for first, key in enumerate(keys):
            if key in self._beginnings and first >= taken and (end := self._longest(keys, first)):
                taken = end
                yield words[first].start(), words[end - 1].end()

    def first(self, text: str) -> tuple[int, int] | None:
        return next(self.spans(text), None)

    def _longest(self, keys: list[str], first: int) -> int | None:
        """The index after the last word of the longest phrase that starts with this one."""
        key, end = "", None
        for index in range(first, len(keys)):
            key += keys[index]
            if key not in self._beginnings:
                break
            if key in self._keys:
                end = index + 1
        return end
