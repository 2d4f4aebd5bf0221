"""The knowledge base: a domain, indexed for matching."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from redundancy_spiders.domains.loading import likeliest_attributes
from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.text import Element
from redundancy_spiders.values.distance import infer_type
from redundancy_spiders.values.phrases import Phrases, phrase_key
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Notation, Reading
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import find_all, read
from redundancy_spiders.wrappers.steps.vocabulary import Counted

NAMING_ATTRIBUTES = (
    *("itemprop", "property", "data-field", "data-label"),
    *("data-testid", "data-test", "data-qa", "data-cy", "data-cmp"),
    "class",
)

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ADDRESS_PART = re.compile(r"(?<=[/?&])[A-Za-z_]+(?=[/=]|\.(?:php|aspx?|jsp))")
_VALUES_TO_INFER = 20
_SOUGHT_BY_FORM = frozenset({"isbn", "date", "year", "money", "duration", "length", "mass"})
_SHORTEST_FUZZY = 6  # One letter more or less makes another word of a shorter one.


class Concept:
    """What is known of one attribute: its values, its labels and the form of its values."""

    def __init__(
        self, attribute: Attribute, values: Iterable[str], examples: Iterable[str]
    ) -> None:
        self.attribute = attribute
        self.example_values = {r.value for text in examples if (r := read(attribute.type, text))}
        self.name = attribute.name
        self.is_text = attribute.type == "text"
        self.values = tuple(values) if self.is_text else ()
        self.labels = Phrases([attribute.name, *attribute.labels])
        self.counted = Counted(attribute.units) if attribute.units else None
        self._pattern = re.compile(attribute.pattern) if attribute.pattern else None
        self._properties = {phrase_key(name) for name in attribute.properties}

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.values)

    @cached_property
    def telling_values(self) -> tuple[str, ...]:
        """The values that mean something in the middle of a text, as `500` and `A` do not."""
        return tuple(v for v in self.values if len(key := phrase_key(v)) > 1 and not key.isdigit())

    @cached_property
    def telling_phrases(self) -> Phrases:
        return Phrases(self.telling_values)

    @cached_property
    def holds_names(self) -> bool:
        """Whether its values are like people's names: mostly of several words."""
        return 2 * sum(" " in value for value in self.values) >= len(self.values)

    @cached_property
    def shuns_digits(self) -> bool:
        """Whether many values are known, and hardly any has a digit."""
        with_digits = sum(any(map(str.isdigit, value)) for value in self.values)
        return 20 * (with_digits + 1) < len(self.values) and not self.attribute.identifies

    def knows(self, text: str) -> bool:
        """Whether a text is a known value, by Jaro-Winkler similarity and in either word order."""
        surname, comma, given = text.partition(",")
        return self._is_similar(text) or (bool(comma) and self._is_similar(f"{given} {surname}"))

    def familiarity(self, text: str) -> float:
        """From 0 to 1: a text holds a known value, or a word of several, such as `Press`."""
        if (span := self.telling_phrases.first(text)) and 3 * (span[1] - span[0]) >= len(text):
            return 1.0
        counts = (self._word_counts[word] for word in fold(text).split() if len(word) > 2)
        return min(1.0, max(counts, default=0) / 2)

    def is_named_by(self, words: Iterable[str]) -> bool:
        """Whether one of the words from an element's markup is a name for this attribute."""
        return any(
            word in self._properties
            or (len(word) > 3 and word in self.labels)
            or word.endswith(self._name_endings)
            for word in words
        )

    def has_form(self, text: str) -> bool | None:
        """Whether a value matches the attribute's pattern, if it has one."""
        return bool(self._pattern.fullmatch(text)) if self._pattern else None

    def is_plausible(self, reading: Reading) -> bool:
        bounds, value = self.attribute.bounds, reading.value
        if bounds and not isinstance(value, str) and not bounds[0] <= value <= bounds[1]:
            return False
        return self.has_form(reading.text) is not False or bool(self.has_form(str(value)))

    def readings(self, text: str, notation: Notation = UNKNOWN_NOTATION) -> list[Reading]:
        """The plausible values in a text whose own form or unit shows them to be of this kind."""
        kind = self.attribute.type
        found = [] if kind in ("text", "number") else find_all(kind, text, notation)
        for match in self.counted.pattern().finditer(text) if self.counted else ():
            is_new = not any(other.start <= match.start() < other.end for other in found)
            if is_new and (number := read(kind, match["number"], notation)):
                found.append(number._replace(text=match[0], start=match.start()))
        return [reading for reading in found if self.is_plausible(reading)]

    def _is_similar(self, text: str) -> bool:
        key = phrase_key(text)
        if len(key) < _SHORTEST_FUZZY:
            return text in self.phrases
        alike = self._by_beginning.get(key[:2], ())
        cutoff = PARAMETERS.similarity
        return bool(
            process.extractOne(key, alike, scorer=JaroWinkler.similarity, score_cutoff=cutoff)
        )

    @cached_property
    def _name_endings(self) -> tuple[str, ...]:
        """The labels long enough to be told at the end of a class such as `bookauthor`."""
        keys = map(phrase_key, [self.name, *self.attribute.labels])
        return tuple(key for key in keys if len(key) > 4 and key.isascii())

    @cached_property
    def _by_beginning(self) -> dict[str, list[str]]:
        """Jaro-Winkler favours a shared beginning, so only such values need comparing."""
        blocks = defaultdict(list)
        for key in map(phrase_key, self.values):
            blocks[key[:2]].append(key)
        return blocks

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(word for value in self.values for word in set(fold(value).split()))


class Dependency(NamedTuple):
    """Two attributes, of which the specific one implies the general one."""

    general: Concept
    specific: Concept


class Knowledge:
    """A domain's concepts, in column order."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.concepts = {
            name: _concept(attribute, domain) for name, attribute in domain.attributes.items()
        }
        self.texts = [concept for concept in self if concept.is_text]
        self.typed = [concept for concept in self if not concept.is_text]
        # A domain that is only a table declares nothing mandatory, so all its values count.
        self.mandatory = [c for c in self.texts if c.attribute.mandatory] or self.texts
        self.dependencies = [
            Dependency(general, specific)
            for general in self.texts
            for specific in self.texts
            if general.attribute.implied_by == specific.name
        ]

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts.values())

    def labelled(self, label: str) -> list[Concept]:
        """The concepts that this text is a label of."""
        return [concept for concept in self if label in concept.labels]


def _concept(attribute: Attribute, domain: Domain) -> Concept:
    """A column of prices is sought as one, though no header has declared it."""
    known = domain.known_values(attribute.name)
    is_free = attribute.type == "text" and not (attribute.identifies or attribute.is_list)
    kind = infer_type(known[:_VALUES_TO_INFER]) if is_free else "text"
    if kind in _SOUGHT_BY_FORM:
        attribute = replace(attribute, type=kind)
    elif kind == "number":  # Typed without its unit. A built-in domain may know which that is.
        like = likeliest_attributes(domain.attributes.keys()).get(attribute.name)
        attribute = like if like and like.type != "text" else attribute
    shown = (value for each in domain.examples for value in each.values.get(attribute.name, ()))
    return Concept(attribute, known, shown)


@lru_cache(maxsize=16)
def knowledge_of(domain: Domain) -> Knowledge:
    return Knowledge(domain)


def markup_words(element: Element) -> frozenset[str]:
    """The words that an element's class and similar attributes call it by, in lower case."""
    return words_of(" ".join(filter(None, map(element.get, NAMING_ATTRIBUTES))))


def link_words(element: Element) -> frozenset[str]:
    """What a link's address calls its target: the `author` of `/author/12` or `?author=12`."""
    address = element.get("href", "") if element.tag == "a" else ""
    parts = _ADDRESS_PART.findall(address)
    return words_of(" ".join(parts if address.count("=") < 3 else []))


@lru_cache(maxsize=1 << 14)
def words_of(names: str) -> frozenset[str]:
    return frozenset(word.lower() for word in [*_NAME_WORD.findall(names), *names.split()])
