"""An attribute as the learner seeks it: all that is known of its names and its values."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from statistics import median

from redundancy_spiders.learning.learner.knowledge.words import Vocabulary, words_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.tables.domains.lexicon import forms, terms_for, terms_named
from redundancy_spiders.tables.domains.loading import built_in, built_in_domains, kindred_domain
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.domains.qualifiers import qualifiers_in
from redundancy_spiders.values.distance import infer_type
from redundancy_spiders.values.phrases import Phrases, phrase_key
from redundancy_spiders.values.reading import Reading
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import TYPES, find_all, read
from redundancy_spiders.wrappers.steps.cutting import LIST_SEPARATORS
from redundancy_spiders.wrappers.steps.vocabulary import SplitNames

_PROFILED = 200
_MOST_LISTED = 2500
_LONGEST_TYPED = 150
_LONGEST_SHAPE = 12
_MAY_BE_DATE = re.compile(r"\D{0,20}\d\d?\D{1,20}\d\d\D{0,10}")
_RUN = re.compile(r"([^\W\d_]+(?: [^\W\d_]+)*)|(\d+)")


class Target:
    def __init__(self, attribute: Attribute, domain: Domain) -> None:
        self.attribute, self.name, self.domain = attribute, attribute.name, domain
        self.known = domain.known_values(self.name)
        self.sample = spread(self.known, _PROFILED)
        self.meanings = frozenset(terms_for(self.name))
        """All the lexicon's terms that its name may mean."""
        self._terms = terms_for(self.name)[:2]
        self._kin = kindred_domain(domain)
        kin = self._kin.attributes.get(self.name) if self._kin else None
        self.hints = replace(kin, is_declared=False) if kin else attribute
        """The attribute of a built-in domain that this one is, or else itself."""
        self._pattern = _as_whole_words(self.hints.pattern) if self.hints.pattern else None
        self._fits: dict[str, float] = {}
        self._familiarities: dict[str, float] = {}

    @cached_property
    def rivals(self) -> list[Target]:
        """The other attributes that are sought."""
        return [other for other in targets_of(self.domain) if other.name != self.name]

    @cached_property
    def own_name(self) -> Vocabulary:
        return Vocabulary([self.name])

    @cached_property
    def labels(self) -> Vocabulary:
        """What pages and markup call it."""
        given = (w for a in (self.attribute, self.hints) for w in (*a.labels, *a.properties))
        general = (w for t in self._terms[:1] for w in (t.name, *t.names, *t.labels, *t.markup))
        return Vocabulary([self.name, *given, *general])

    @cached_property
    def wider_labels(self) -> Vocabulary:
        """What they call the wider thing: any date, for a release date."""
        naming = [*terms_for("name")[:1], *terms_for("title")[:1]] if self.is_name else []
        return Vocabulary(
            w for t in (*self._terms[1:], *naming) for w in (t.name, *t.labels, *t.markup)
        )

    @cached_property
    def units(self) -> tuple[str, ...]:
        general = (unit for term in self._terms[:1] for unit in term.units)
        return tuple(dict.fromkeys([*self.hints.units, *general]))

    @cached_property
    def unit_words(self) -> Vocabulary:
        return Vocabulary([self.name, *self.units])

    @cached_property
    def qualifiers(self) -> frozenset[str]:
        """The kinds of qualifier in its own name, such as `former` for `old_price`."""
        return qualifiers_in(self.kind, " ".join(words_of(self.name)))

    @cached_property
    def kind(self) -> str:
        """The type of its values: as declared, as the known ones show, or as its name suggests."""
        if self.attribute.type != "text" or self.attribute.is_declared:
            return self.attribute.type
        expected = self.hints.type
        if expected == "text":
            expected = next((term.type for term in self._terms if term.type in TYPES), "text")
        if self.hints.pattern or (self.is_name and not all(map(str.isdigit, self.sample))):
            return self.hints.type
        if not self.sample:
            return expected
        shown = "url" if all(map(is_url, self.sample)) else infer_type(self.sample)
        return expected if shown == "number" and TYPES[expected].has_decimals else shown

    @cached_property
    def is_usually_list(self) -> bool:
        return self.hints.is_list or any(term.is_list for term in self._terms[:1])

    @cached_property
    def is_name(self) -> bool:
        """Whether it is what a heading says."""
        return self.attribute.identifies or self.hints.identifies

    @cached_property
    def listed(self) -> tuple[str, ...]:
        """Its values, if they are a set that a text can be searched for."""
        kin = (
            self._kin.known_values(self.name)
            if self._kin and self.hints is not self.attribute
            else []
        )
        general = (value for term in self._terms[:1] for value in term.values)
        recorded = sum(len(record.values.get(self.name, ())) for record in self.domain.records)
        recurs = 2 * len(self.known) <= recorded
        is_set = recurs or self.hints.values or self.hints.mandatory or not self.known
        values = dict.fromkeys([*self.known, *kin, *general] if is_set else general)
        is_usable = self.kind == "text" and not self.is_name and len(values) <= _MOST_LISTED
        return tuple(sorted(values)) if is_usable else ()

    @cached_property
    def closedness(self) -> float:
        """The chance that a further value is a known one, by Good and Turing's estimate."""
        domain = self._kin if self._kin and self.hints is not self.attribute else self.domain
        counts = Counter(v for record in domain.records for v in record.values.get(self.name, ()))
        if not counts or self.kind != "text":
            return float(bool(self.listed))
        return 1 - (sum(count == 1 for count in counts.values()) + 1) / (counts.total() + 1)

    @property
    def is_closed(self) -> bool:
        """Whether its known values are so complete that they can be picked out of a text."""
        return self.closedness >= PARAMETERS.usual or bool(self.hints.implied_by or self.general)

    @cached_property
    def is_typed_bare(self) -> bool:
        """Whether its known values are numbers without a unit."""
        return (
            bool(self.sample)
            and not any(c.isalpha() for v in self.sample for c in v)
            and self.kind != "date"
        )

    @cached_property
    def separator_share(self) -> float:
        return sum(map(holds_separator, self.sample)) / max(len(self.sample), 1)

    @cached_property
    def form(self) -> str | None:
        """What its values look like, if the lexicon says and the known values do not disagree."""
        name = next((term.form for term in self._terms if term.form), None)
        senses = terms_named(self.name)
        is_ambiguous = len({t.type for t in senses}) > 1 and senses[0].name != self.name
        if name is None or self.is_name or is_ambiguous:
            return None
        fitting = sum(bool(forms()[name].fullmatch(value)) for value in self.sample)
        return name if 2 * fitting >= len(self.sample) else None

    @cached_property
    def telling_words(self) -> Phrases:
        return Phrases(tuple(word for term in self._terms for word in term.words))

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.listed)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(phrase_key, [*self.known, *self.listed])) - {""}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(
            word
            for value in [*self.known, *self.listed]
            for word in fold(value).split()
            if self.kind != "text" or not word.isdigit()
        )

    @cached_property
    def general(self) -> Target | None:
        """The attribute that this one implies, and that a heading puts before it."""
        domain = self._kin if self._kin and self.hints is not self.attribute else self.domain
        implied = (a for a in domain.attributes.values() if a.implied_by == self.name)
        return next((Target(attribute, domain) for attribute in implied), None)

    @cached_property
    def shapes(self) -> Mapping[str, float]:
        return shares_of_shapes(self.sample)

    @cached_property
    def log_length(self) -> float | None:
        return median(math.log(len(value) + 1) for value in self.sample) if self.sample else None

    @cached_property
    def log_size(self) -> float | None:
        """How large its numbers are."""
        return log_size(self.sample) if self.kind != "text" else None

    def fit(self, text: str) -> float:
        """The share of a text that is a value of its type or pattern, and within its bounds."""
        if text not in self._fits:
            is_judged = len(text) <= _LONGEST_TYPED or self.form == "prose"
            self._fits[text] = self._fit(text) if is_judged else 0
        return self._fits[text]

    def has_form(self, text: str) -> float:
        """A half for a list of people's names."""
        if self.form is None:
            return 0
        pieces = SplitNames().apply([text]) if self.form == "person" else [text]
        fitting = mean(bool(forms()[self.form].fullmatch(piece)) for piece in pieces)
        return fitting / 2 if len(pieces) > 1 else fitting

    @property
    def is_formed(self) -> bool:
        """Whether its values can be told by their form."""
        return self.kind != "text" or self._pattern is not None or self.form is not None

    def familiarity(self, text: str) -> float:
        """1 for one of its known values, and a half for a short text that holds one."""
        if text not in self._familiarities:
            is_short = len(text) <= 2 * PARAMETERS.longest_label
            holds = bool(self.listed and is_short and self.phrases.first(text))
            self._familiarities[text] = (
                1 if is_short and phrase_key(text) in self.keys else holds / 2
            )
        return self._familiarities[text]

    def is_plausible(self, reading: Reading) -> bool:
        bounds = self.hints.bounds
        return (
            not bounds or isinstance(reading.value, str) or bounds[0] <= reading.value <= bounds[1]
        )

    def _fit(self, text: str) -> float:
        if self._pattern:
            found = self._pattern.fullmatch(text) or self._pattern.search(text)
            return len(found[0]) / len(text) if found else 0
        if self.kind == "text":
            return self.has_form(text)
        if self.kind == "url":
            return is_url(text) * (1 + self.has_form(text)) / 2 if self.form else is_url(text)
        readings = readings_in(self.kind, text)
        return max((len(r.text) / len(text) for r in readings if self.is_plausible(r)), default=0)


def _as_whole_words(pattern: str) -> re.Pattern[str]:
    flags = found[0] if (found := re.match(r"\(\?[a-zA-Z]+\)", pattern)) else ""
    return re.compile(rf"{flags}(?<![^\W_])(?:{pattern.removeprefix(flags)})(?![^\W_])")


@lru_cache(maxsize=8)
def targets_of(domain: Domain) -> list[Target]:
    return [Target(a, domain) for a in domain.attributes.values() if not a.fields]


@cache
def vocabulary_targets() -> list[Target]:
    """The attributes of built-in domains whose known values a heading may hold."""
    domains = map(built_in, built_in_domains())
    implying = (d for d in domains if any(each.implied_by for each in d.attributes.values()))
    return [t for domain in implying for t in targets_of(domain) if t.attribute.mandatory]


@lru_cache(maxsize=1 << 16)
def readings_in(type_name: str, text: str) -> tuple[Reading, ...]:
    return tuple(find_all(type_name, text)) if any(map(str.isdigit, text)) else ()


@lru_cache(maxsize=1 << 16)
def reading_of(type_name: str, text: str) -> Reading | None:
    """As the engine reads it, but that a date is sought in full only in a text that may be one."""
    if type_name == "date" and not (_MAY_BE_DATE.fullmatch(text) or readings_in("year", text)):
        return next(iter(readings_in("date", text)), None)
    is_plain = type_name == "date" and (
        len(text) > PARAMETERS.longest_label or readings_in("date", text)
    )
    return next(iter(readings_in("date", text)), None) if is_plain else read(type_name, text)


@lru_cache(maxsize=1 << 16)
def shape_of(text: str) -> str:
    """`a` for a run of words and `9` for digits: `Alien (1979)` is `a (9)`."""
    return _RUN.sub(lambda run: "a" if run[1] else "9", text[:_PROFILED])[:_LONGEST_SHAPE]


def shares_of_shapes(texts: list[str]) -> dict[str, float]:
    return {shape: count / len(texts) for shape, count in Counter(map(shape_of, texts)).items()}


def log_size(texts: list[str]) -> float | None:
    firsts = (found[0].value for text in texts if (found := readings_in("number", text)))
    sizes = [math.log(abs(float(value)) + 1) for value in firsts]
    return median(sizes) if sizes else None


def holds_separator(text: str) -> bool:
    return any(mark in text for mark in (*LIST_SEPARATORS, " and "))


def is_url(text: str) -> bool:
    return text.startswith(("http://", "https://", "/")) and " " not in text and len(text) > 1
