"""Recognising known entities in headlines, link texts and URLs."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.values.spelling import fold, name_key

_SEPARATOR = re.compile(r"\s[-–—/»›>~]\s|[|·•()\[\]«»“”\"：（）【】｜]|[:,;]\s")
_MOST_PIECES = 12
_MOST_NAMESAKES = 20
_LEAST_SHARE = 0.6
"""How much of a name, by the rarity of its words, a headline holds when it names it loosely."""
_SHORTEST_WITNESS = 4


class NameMatch(NamedTuple):
    """A known entity that a page seems to be about."""

    record: Record
    likeness: float
    """1 where a whole piece of the headline is the name, and less where only words agree."""
    witnesses: int = 0
    """How many of the record's other attributes have a value on the page."""

    @property
    def strength(self) -> float:
        return self.likeness * (1 + min(self.witnesses, 2))

    @property
    def is_plausible(self) -> bool:
        return self.strength >= 0.55

    @property
    def is_sure(self) -> bool:
        """Neither a shared word nor a namesake is likely to explain it."""
        return self.strength >= (1 if len(self.record.values) == 1 else 1.5)


class KnownNames:
    """Records by their names, through differences of spelling and of word order."""

    def __init__(self, records: Sequence[Record], attributes: Sequence[str]) -> None:
        self.records = records
        self._attributes = attributes
        self._by_key: dict[str, list[Record]] = defaultdict(list)
        names = [
            (record, name)
            for record in records
            for attribute in attributes
            for name in record.values.get(attribute, ())
        ]
        spelled = [(record, frozenset(fold(name).split())) for record, name in names]
        counts = Counter(word for _, words in spelled for word in words)
        self._rarity = {word: math.log(1 + len(names) / count) for word, count in counts.items()}
        self._by_rare_word: dict[str, list[tuple[Record, frozenset[str]]]] = defaultdict(list)
        for (record, name), (_, words) in zip(names, spelled, strict=True):
            if key := name_key(name):
                self._by_key[key].append(record)
            for word in sorted(words, key=lambda word: (counts[word], word))[:2]:
                if counts[word] <= _MOST_NAMESAKES:
                    self._by_rare_word[word].append((record, words))

    @classmethod
    def of_domain(cls, domain: Domain) -> KnownNames:
        return cls(domain.records, identifying(domain))

    @classmethod
    def of_names(cls, names: Iterable[str]) -> KnownNames:
        return cls([Record({"name": (name,)}) for name in sorted(names)], ["name"])

    def spells(self, text: str) -> bool:
        """Whether a whole text is a known name. This is the cheap test."""
        return name_key(text) in self._by_key

    def likenesses(self, texts: Sequence[str]) -> dict[Record, float]:
        """The records that the texts may name: 1 for a whole piece, less for shared words."""
        likeness = self._loosely_named(texts)
        for key in phrase_keys(texts):
            likeness.update(dict.fromkeys(self._by_key.get(key, ())[:_MOST_NAMESAKES], 1.0))
        return likeness

    def match(self, texts: Sequence[str], content: str = "") -> NameMatch | None:
        """The entity that the texts name best. The page's content, if any, settles doubts."""
        likeness = self.likenesses(texts)
        if not likeness:
            return None
        content = content.lower()
        likeliest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:5]
        matches = (NameMatch(r, likeness[r], self._witnesses(r, content)) for r in likeliest)
        return max(matches, key=lambda match: (match.strength, match.record.from_seeds))

    def _loosely_named(self, texts: Sequence[str]) -> dict[Record, float]:
        found: dict[Record, float] = {}
        for text in texts:
            words = dict.fromkeys(fold(text).split())
            for word in words:
                for record, name in self._by_rare_word.get(word, ()):
                    shared = name & words.keys()
                    share = self._weight(shared) / self._weight(name)
                    if share >= _LEAST_SHARE:
                        # One word in a long headline is often chance; three seldom are.
                        telling = max(len(shared) / len(words), min(len(shared), 3) / 3)
                        found[record] = max(found.get(record, 0), 0.8 * share * telling**0.5)
        return found

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum(self._rarity[word] for word in words)

    def _witnesses(self, record: Record, content: str) -> int:
        return sum(
            any(
                len(value) >= _SHORTEST_WITNESS and value.lower() in content for value in values[:3]
            )
            for attribute, values in record.values.items()
            if attribute not in self._attributes
        )


def identifying(domain: Domain) -> list[str]:
    """The attributes that name an entity. A year helps to tell two apart, but names neither."""
    attributes = [a for a in domain.attributes.values() if a.type not in ("year", "number", "date")]
    return [a.name for a in attributes if a.identifies] or [a.name for a in attributes[:1]]


def pieces(text: str) -> list[str]:
    """A headline cut at its punctuation: `Alien (1979) - Films` gives three pieces."""
    return [piece for piece in map(str.strip, _SEPARATOR.split(text)) if piece][:_MOST_PIECES]


def phrase_keys(texts: Iterable[str]) -> Iterator[str]:
    """The key of each text, and of each short run of its pieces, since names hold punctuation."""
    for text in texts:
        yield name_key(text)
        cut = pieces(text)
        for start in range(len(cut)):
            for end in range(start + 1, min(start + 3, len(cut)) + 1):
                yield name_key(", ".join(cut[start:end]))
