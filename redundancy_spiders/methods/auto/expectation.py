"""All that is known about one attribute before any page is read."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from statistics import median

from rapidfuzz.fuzz import token_sort_ratio

from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.methods.auto.likeness import (
    Shape,
    infer_type,
    is_wholly,
    levels,
    magnitude,
    measured_as,
    spread,
    tokens,
)
from redundancy_spiders.values.distance import QUANTITIES
from redundancy_spiders.values.spelling import fold, name_key, name_variants, singular
from redundancy_spiders.values.types import find_all, read

Span = tuple[int, int]

_WORD = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_LABELLED = re.compile(r"\D+[:：]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TELLING_TYPES = frozenset({"isbn", "year", "date", "money", "duration", "length", "mass", "phone"})
_LEAST_TO_SCALE = 5
_IN_PROPORTION = 0.6  # Less than a near number gets, since a price's tax is in proportion too.
_SAME_UNIT = 0.3  # A ratio's logarithm. Nearer to 1 it is a discount or a tax, not another unit.
_NAME_LABELS = ("name", "product name", "title")
_LONGEST_KNOWN_VALUE = 6
_ROOT_LETTERS = 5
_OTHER_UNITS = 0.9
"""The fit of a value of the right type, however differently the known ones are written."""


class Expectation:
    """Judges labels and values: how much is this like the attribute?"""

    def __init__(self, attribute: Attribute, domain: Domain) -> None:
        self.attribute = attribute
        known = domain.known_values(attribute.name)
        seeded = [
            value
            for record in domain.records
            if record.from_seeds
            for value in record.values.get(attribute.name, ())
        ]
        self.is_declared = attribute.type != "text"
        self.is_free = not self.is_declared and not attribute.pattern
        self.type = infer_type(known) if self.is_free else attribute.type
        self.is_text = self.type in ("text", "url", "phone")
        self.is_quantity = self.type in QUANTITIES
        self.vocabulary = frozenset(map(fold, known)) - {""} if self.is_text else frozenset()
        self._names = frozenset(map(name_key, known) if attribute.identifies else ())
        self._words = Counter(word for value in self.vocabulary for word in set(value.split()))
        self._shapes = [Shape(values) for values in (seeded, known) if values]
        self.is_prose = (
            self.is_text and not attribute.is_list and any(shape.is_prose for shape in self._shapes)
        )
        self._measures = set(map(measured_as, spread(known))) if self.is_text else set()
        self.longest = max(map(len, known), default=0)
        self._usual_tokens = _usual_tokens(seeded) | _usual_tokens(known)
        self.distinctness = _distinctness(attribute, domain)
        self._pattern = re.compile(attribute.pattern) if attribute.pattern else None
        self._sizes = [] if self.is_text else _magnitudes(self.type, known)
        self._usual_gap = _usual_gap(self._sizes)
        self._labels = _stems(attribute)
        self._rival_labels = {
            stem for other in domain.attributes.values() for stem in _stems(other)
        } - self._labels.keys()
        self._properties = {name.casefold() for name in attribute.properties}
        # The search asks about the same texts many thousands of times.
        self.fit = cache(self._fit)
        self.traits = cache(self._traits)
        self.similarity = cache(self._similarity)
        self.label_match = cache(self._label_match)
        self.name_match = cache(self._name_match)
        self.spans = cache(self._spans)
        self._size = cache(partial(magnitude, self.type))

    def _label_match(self, label: str) -> float:
        """1 for one of the attribute's labels, and less for a label that only holds one."""
        stem = singular(fold(label))
        if stem in self._labels or stem in self._rival_labels:
            return self._labels.get(stem, 0.0)
        words = _roots(stem)
        if not 0 < len(words) <= 4:
            return 0.0
        overlaps = (
            weight * 0.75 * min(len(own), len(words)) / max(len(own), len(words))
            for known, weight in self._labels.items()
            if (own := _roots(known)) <= words or (words <= own and weight == 1)
        )
        return max(overlaps, default=0.0)

    def _name_match(self, name: str) -> float:
        """The same for a name in the markup: a property, an id or a class."""
        if name.casefold() in self._properties:
            return 1.0
        return 0.8 * max(self.label_match(part) for part in _CAMEL_HUMP.sub("-", name).split(" "))

    def _traits(self, value: str) -> tuple[float, float, float, float]:
        """A value's fit, whether it is known, its share of known words, and whether it is typed."""
        return (
            self.fit(value),
            self.is_known(value),
            self.known_words(value),
            self.shows_type(value),
        )

    def is_known(self, value: str) -> bool:
        spellings = map(fold, (value, *levels(value)))
        return not self.vocabulary.isdisjoint(spellings) or name_key(value) in self._names

    def is_usual(self, token: str) -> bool:
        return token in self._usual_tokens

    def known_words(self, value: str) -> float:
        words = fold(value).split()
        return sum(word in self._words for word in words) / len(words) if words else 0.0

    def shows_type(self, value: str) -> bool:
        """Whether a value's own form says what it is, as `117 min` does and `117` does not."""
        if self._pattern:
            return not value.isdigit() and bool(self._pattern.fullmatch(value))
        if self.is_prose and not self.attribute.identifies:
            return self.fit(value) > 0.7 and self.known_words(value) >= 0.25
        return self.type in _TELLING_TYPES and bool(find_all(self.type, value))

    def _fit(self, value: str) -> float:
        """From 1 for a value that could well be the attribute's, to 0 for one that cannot."""
        if self._pattern:
            return 1.0 if self._pattern.fullmatch(value) or self.is_known(value) else 0.15
        if self.is_known(value):
            return 1.0
        if not self.attribute.identifies and singular(fold(value)) in self._labels:
            return 0.0
        plausible = self._plausible_text(value) if self.is_text else self._plausible_size(value)
        if self.is_declared:
            reading = read(self.type, value)
            spare_words = len(value.split()) - len(reading.text.split()) if reading else 0
            return plausible * 0.97**spare_words
        fit = max((shape.fit(value) for shape in self._shapes), default=1.0)
        if fit < _OTHER_UNITS and self.type in _TELLING_TYPES and is_wholly(self.type, value):
            fit = _OTHER_UNITS
        return plausible * fit * (0.3 if not self.is_text and _LABELLED.match(value) else 1.0)

    def _plausible_text(self, value: str) -> float:
        """What stands in for a missing text is often the date or the price beside it."""
        is_judged = self._measures and not self.attribute.identifies
        return 0.1 if is_judged and measured_as(value) not in {None, *self._measures} else 1.0

    def _plausible_size(self, value: str) -> float:
        size = magnitude(self.type, value)
        if size is None:
            return 0.0 if self.is_declared else 0.5 if any(map(str.isdigit, value)) else 0.1
        low, high = self.attribute.bounds or (-math.inf, math.inf)
        return 1.0 if low <= size <= high else 0.1

    def _similarity(self, value: str, known: str) -> float:
        """How well a page's value agrees with a record's, which may be stale or misspelled."""
        if value.casefold() == known.casefold():
            return 1.0 if value == known else 0.95
        same = 1.0 if self.is_declared else 0.9
        if fold(value) == fold(known):
            return same
        if self.type == "url":
            return same * known.endswith(value.lstrip("./") or " ")
        if not self.is_text:
            return (same if self.is_declared else 0.8) * self._nearness(value, known)
        if fold(known) in map(fold, levels(value)):
            return 0.9
        if name_key(value) == name_key(known):
            return 0.85
        if name_key(value) in name_variants(known) or name_key(known) in name_variants(value):
            return 0.8
        likeness = token_sort_ratio(fold(value), fold(known), score_cutoff=50) / 100
        return 0.85 * likeness**2 if likeness == 1 else 0.7 * likeness**2

    def _nearness(self, value: str, known: str) -> float:
        ours, theirs = read(self.type, value), read(self.type, known)
        if not ours or not theirs or ours.magnitude is None or theirs.magnitude is None:
            return 0.0
        if self.type == "isbn":
            return 1.0 if ours.value == theirs.value else 0.7 * (ours.magnitude == theirs.magnitude)
        if ours.value == theirs.value:
            return 1.0
        if self.type == "year":  # A year off is common, but is usually another event's.
            return 0.3 * (abs(ours.magnitude - theirs.magnitude) <= 1)
        pairs = [(ours.magnitude, theirs.magnitude)]
        if self.type != "date" and not (ours.unit and theirs.unit):
            pairs.append((float(ours.value), float(theirs.value)))
        gap = min(_log_gap(*pair) for pair in pairs)
        return 0.9 * math.exp(-5 * gap / self._usual_gap)

    def proportion(self, pairs: Sequence[tuple[str, str]]) -> float:
        """How well quantities agree with the known ones after one factor, as miles and km do."""
        if len(pairs) < _LEAST_TO_SCALE:
            return 0.0
        sizes = ([self._size(text) for text in pair] for pair in pairs)
        ratios = [math.log(abs(ours / theirs)) for ours, theirs in sizes if ours and theirs]
        if len(ratios) < _LEAST_TO_SCALE or abs(factor := median(ratios)) < _SAME_UNIT:
            return 0.0
        nearness = (math.exp(-5 * abs(ratio - factor) / self._usual_gap) for ratio in ratios)
        # The factor was fitted, so one of the pairs agrees for nothing.
        return max(0.0, _IN_PROPORTION * (sum(nearness) - 1) / (len(pairs) - 1))

    def may_hold_value(self, text: str) -> bool:
        """A quick test that spares most of a page's texts the search for spans."""
        if not self.is_text:
            return _DIGIT.search(text) is not None
        words = fold(text).split()
        return bool(self._pattern) or 2 * sum(map(self._words.__contains__, words)) >= len(words)

    def _spans(self, text: str) -> list[Span]:
        """Where a text holds something that would pass for a value, whatever the page is about."""
        if not self.is_text:
            return [(found.start, found.end) for found in find_all(self.type, text)]
        if len(text) > 300:
            return []
        if self._pattern:
            tokens = re.finditer(r"[^\s()\[\],;|]+", text)
            return [token.span() for token in tokens if self.shows_type(token[0])]
        return list(self._known_spans(text))

    def _known_spans(self, text: str) -> Iterator[Span]:
        words = list(_WORD.finditer(text))
        folded = [fold(word[0]) for word in words]
        start = 0
        while start < len(words):
            longest = min(len(words), start + _LONGEST_KNOWN_VALUE)
            ends = range(longest, start, -1) if folded[start] in self._words else ()
            end = next((e for e in ends if " ".join(folded[start:e]) in self.vocabulary), None)
            if end:
                yield words[start].start(), words[end - 1].end()
            start = end or start + 1


def _stems(attribute: Attribute) -> dict[str, float]:
    """Labels come best first, so of two that a page shows, the earlier wins by a little."""
    labels = [attribute.name, *attribute.labels, *(_NAME_LABELS if attribute.identifies else ())]
    stems: dict[str, float] = {}
    for rank, label in enumerate(labels):
        stems.setdefault(singular(fold(label)), max(0.85, 1 - 0.01 * rank))
    return stems


@lru_cache(maxsize=1 << 14)
def _roots(label: str) -> frozenset[str]:
    """How a label's words begin, so that `published` meets `publication`."""
    return frozenset(word[:_ROOT_LETTERS] for word in label.split())


def _distinctness(attribute: Attribute, domain: Domain) -> float:
    """The least share of a sample's values that should differ. Ratings repeat; names do not."""
    if attribute.identifies:
        return 0.7
    name = attribute.name
    values = [record.values[name] for record in domain.records if name in record.values]
    if len(values) < 30:
        return 0.0 if values or attribute.values else 0.3
    some = values[:: len(values) // 30]
    return 0.3 * len(set(some)) / len(some)


def _usual_tokens(values: Sequence[str]) -> set[str]:
    some = spread(values)
    counts = Counter(token for value in some for token in tokens(value))
    return {token for token, count in counts.items() if count >= 0.15 * len(some)}


def _magnitudes(type_name: str, values: Sequence[str]) -> list[float]:
    return [size for value in spread(values) if (size := magnitude(type_name, value))]


def _log_gap(one: float, other: float) -> float:
    return abs(math.asinh(one) - math.asinh(other))


def _usual_gap(sizes: Sequence[float]) -> float:
    """How far two unrelated values lie apart. A year off by 1% is wrong; a population is not."""
    gaps = [_log_gap(size, sizes[index // 2]) for index, size in enumerate(sizes) if index]
    return min(1.5, median(gaps) or 0.1) if gaps else 0.1
