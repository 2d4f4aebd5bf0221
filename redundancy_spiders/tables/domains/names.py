"""Recognising known entities in headlines, link texts and URLs."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.values.spelling import fold, name_key

_SEPARATOR = re.compile(r"\s[-–—/»›>~]\s|[|·•()\[\]«»“”\"：（）【】｜]|[:,;]\s")


@dataclass(frozen=True)
class Thresholds:
    pieces: int = 12
    """Of a headline, so many pieces are read."""
    pieces_in_a_name: int = 3
    namesakes: int = 20
    """A name, or a word of one, stands for at most so many records."""
    indexed_words: int = 2
    """A name is looked up by its rarest words."""
    loose_share: float = 0.6
    """How much of a name, by the rarity of its words, a headline holds when it names it loosely."""
    loose_likeness: float = 0.8
    """The most that shared words give, where the name spelled out gives 1."""
    telling_words: int = 3
    """One shared word in a long headline is often chance; so many seldom are."""
    rivals: int = 5
    """The likeliest records, whose other values are then looked for on the page."""
    values_sought: int = 3
    """Of each attribute."""
    shortest_value: int = 4
    """A shorter one is on any page."""
    values_shown: int = 2
    """More add nothing to a match's strength."""
    plausible: float = 0.55
    sure: float = 1.5
    """It takes one more of the record's values on the page, if it has any but its name."""


THRESHOLDS = Thresholds()


class NameMatch(NamedTuple):
    """A known entity that a page seems to be about."""

    record: Record
    likeness: float
    """1 where a whole piece of the headline is the name, and less where only words agree."""
    values_shown: int = 0
    """How many of the record's other attributes have a value on the page."""

    @property
    def strength(self) -> float:
        return self.likeness * (1 + min(self.values_shown, THRESHOLDS.values_shown))

    @property
    def is_plausible(self) -> bool:
        return self.strength >= THRESHOLDS.plausible

    @property
    def is_sure(self) -> bool:
        """Neither a shared word nor a namesake is likely to explain it."""
        if len(self.record.values) == 1:
            return self.strength >= 1
        return self.strength >= THRESHOLDS.sure


class KnownNames:
    """Records by their names, through differences of spelling and of word order.

    A piece of a headline that spells a name is a whole match. Failing that, a headline that has
    most of a name's rare words is a loose one. The record's other values, where the page shows
    them, strengthen either.
    """

    def __init__(self, records: Sequence[Record], attributes: Sequence[str]) -> None:
        self.records = records
        self._attributes = attributes
        self._by_key: dict[str, list[Record]] = defaultdict(list)
        names: list[tuple[Record, str]] = []
        for record, attribute in product(records, attributes):
            names += [(record, name) for name in record.values.get(attribute, ())]
        spelled = [(record, frozenset(fold(name).split())) for record, name in names]
        counts = Counter(word for _, words in spelled for word in words)
        self._rarity = {word: math.log(1 + len(names) / count) for word, count in counts.items()}
        self._by_rare_word: dict[str, list[tuple[Record, frozenset[str]]]] = defaultdict(list)
        for (record, name), (_, words) in zip(names, spelled, strict=True):
            if key := name_key(name):
                self._by_key[key].append(record)
            rarest = sorted(words, key=lambda word: (counts[word], word))
            for word in rarest[: THRESHOLDS.indexed_words]:
                if counts[word] <= THRESHOLDS.namesakes:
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
            likeness.update(dict.fromkeys(self._by_key.get(key, ())[: THRESHOLDS.namesakes], 1))
        return likeness

    def match(self, texts: Sequence[str], content: str = "") -> NameMatch | None:
        """The entity that the texts name best. The page's content, if any, settles doubts."""
        likeness = self.likenesses(texts)
        if not likeness:
            return None
        content = content.lower()
        likeliest = sorted(likeness, key=likeness.__getitem__, reverse=True)[: THRESHOLDS.rivals]
        matches = (NameMatch(r, likeness[r], self._values_shown(r, content)) for r in likeliest)
        return max(matches, key=lambda match: (match.strength, match.record.from_seeds))

    def _loosely_named(self, texts: Sequence[str]) -> dict[Record, float]:
        found: dict[Record, float] = {}
        for text in texts:
            words = dict.fromkeys(fold(text).split())
            for word in words:
                for record, name in self._by_rare_word.get(word, ()):
                    if likeness := self._loose_likeness(name, words.keys()):
                        found[record] = max(found.get(record, 0), likeness)
        return found

    def _loose_likeness(self, name: Set[str], headline: Set[str]) -> float:
        shared = name & headline
        share = self._weight(shared) / self._weight(name)
        if share < THRESHOLDS.loose_share:
            return 0
        telling = max(len(shared) / len(headline), min(len(shared) / THRESHOLDS.telling_words, 1))
        return THRESHOLDS.loose_likeness * share * math.sqrt(telling)

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum(self._rarity[word] for word in words)

    def _values_shown(self, record: Record, content: str) -> int:
        def is_shown(value: str) -> bool:
            return len(value) >= THRESHOLDS.shortest_value and value.lower() in content

        others = (cell for name, cell in record.values.items() if name not in self._attributes)
        return sum(any(map(is_shown, cell[: THRESHOLDS.values_sought])) for cell in others)


def identifying(domain: Domain) -> list[str]:
    """The attributes that name an entity. A year helps to tell two apart, but names neither."""
    attributes = [a for a in domain.attributes.values() if a.type not in ("year", "number", "date")]
    return [a.name for a in attributes if a.identifies] or [a.name for a in attributes[:1]]


def pieces(text: str) -> list[str]:
    """A headline cut at its punctuation: `Alien (1979) - Films` gives three pieces."""
    return [piece for piece in map(str.strip, _SEPARATOR.split(text)) if piece][: THRESHOLDS.pieces]


def phrase_keys(texts: Iterable[str]) -> Iterator[str]:
    """The key of each text, and of each short run of its pieces, since names hold punctuation."""
    for text in texts:
        yield name_key(text)
        cut = pieces(text)
        for start in range(len(cut)):
            for end in range(start + 1, min(start + THRESHOLDS.pieces_in_a_name, len(cut)) + 1):
                yield name_key(", ".join(cut[start:end]))
