"""Link: which known record each scope is about."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.tables.domains.names import KnownNames, identifying
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.spelling import name_key

_RIVALS = 5
_FEW_LINKS = 3
_SHORTEST_NAME = 6
_LONGEST_HEADLINE = 300


@dataclass(frozen=True)
class Example:
    """What is known of the record in one scope."""

    record: Record
    values: Mapping[str, tuple[str, ...]]
    """The record's values, completed from other records of the same entity."""
    is_typed: bool
    """The user copied it from this site, so an attribute that it lacks is not on the page."""


def link(scopes: Sequence[Scope], domain: Domain) -> dict[int, Example]:
    """The example of each scope that has one, by the scope's index.

    A record's `url` settles it. Otherwise a scope is about the record whose values it would be
    most surprising to meet there by chance: rare ones, and a name that the heading repeats.
    """
    typed = set(domain.examples)
    at_url = Counter(record.url for record in domain.records)
    by_url = {r.url: r for r in domain.records if r.url and at_url[r.url] == 1}
    examples = {
        scope.index: Example(record, record.values, record in typed)
        for scope in scopes
        if scope.is_page and (record := by_url.get(scope.page.url))
    }
    taken = {example.record for example in examples.values()}
    surprises = _surprises([s for s in scopes if s.index not in examples], scopes, domain)
    likely = [pair for pair in surprises if surprises[pair] >= _least(pair[1], typed)]
    for at, record in sorted(likely, key=lambda pair: (pair[1] not in typed, -surprises[pair])):
        if at not in examples and record not in taken:
            others = (other for scope, other in likely if scope == at)
            values = record.values if record in typed else _pooled(record, others, domain)
            examples[at] = Example(record, values, record in typed)
            taken.add(record)
    return dict(sorted(examples.items()))


def shown_share(record: Record, letters: str, start: int = 0, end: int | None = None) -> float:
    """The share of a record's attributes that have a value among these letters."""
    firsts = (phrase_key(values[0]) for values in record.values.values() if values)
    found = [letters.find(key, start, end) >= 0 for key in firsts if key]
    return sum(found) / len(found) if found else 0


class _Index:
    """A domain's records by their names and by their rare values."""

    def __init__(self, domain: Domain) -> None:
        self.naming = identifying(domain)
        has_names = any(attribute.identifies for attribute in domain.attributes.values())
        self.records = [record for record in domain.records if has_names or record.from_seeds]
        self.names = KnownNames(self.records, self.naming)
        self.by_value: dict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            for key in {phrase_key(value) for values in record.values.values() for value in values}:
                self.by_value[key].append(record)

    def named(self, scope: Scope) -> dict[Record, float]:
        texts = scope.headlines if scope.is_page else [n.text for n in scope.tree.texts[:_RIVALS]]
        return self.names.likenesses([t for t in texts if scope.is_page or len(t) > _SHORTEST_NAME])

    def mentioned(self, scope: Scope) -> list[Record]:
        """The records of which a scope shows several rare values, each as a whole text."""
        keys = dict.fromkeys(phrase_key(node.text) for node in scope.tree.texts)
        holders = (self.by_value.get(key, ()) for key in keys if len(key) > 2)
        counts = Counter(r for rs in holders if len(rs) <= PARAMETERS.most_namesakes for r in rs)
        return [record for record, count in counts.most_common(_RIVALS) if count > 1]


_index_of = lru_cache(maxsize=2)(_Index)


def is_about_known_record(scope: Scope, domain: Domain) -> bool:
    return any(
        likeness == 1 and 2 * shown_share(record, scope.tree.letters) > 1
        for record, likeness in _index_of(domain).named(scope).items()
    )


def is_named_in(page: Page, domain: Domain, record: Record | None = None) -> bool:
    """Whether a page's title or heading may name this known record, or any."""
    texts = [
        "".join(e.itertext()) for tag in ("title", "h1") for e in islice(page.root.iter(tag), 2)
    ]
    named = _index_of(domain).names.likenesses(
        [squeeze(text)[:_LONGEST_HEADLINE] for text in texts]
    )
    return record in named if record else any(2 * likeness > 1 for likeness in named.values())


def _surprises(
    free: Iterable[Scope], scopes: Sequence[Scope], domain: Domain
) -> dict[tuple[int, Record], float]:
    index = _index_of(domain)
    unique = math.log(max(len(scopes), PARAMETERS.least_pages) + 1)

    @cache
    def rarity(key: str) -> float:
        showing = sum(key in scope.letters for scope in scopes) - 1
        among_records = (len(index.by_value.get(key, ())) - 1) / len(index.records)
        chance = max(showing / len(scopes), among_records, math.exp(-len(key)))
        return min(unique, -math.log(chance or math.exp(-unique)))

    def surprise(scope: Scope, record: Record, likeness: float) -> float:
        # Only a page's heading names its record beyond doubt. A card needs one more fact.
        total = likeness * PARAMETERS.least_surprise if scope.is_page else likeness
        for name, values in record.values.items():
            # A page also names its neighbours, so only a heading tells whose page it is.
            if (
                name not in index.naming
                or record in domain.examples
                or (likeness == 1 and not scope.is_page)
            ):
                keys = (phrase_key(value) for value in values[:3])
                total += max((rarity(k) for k in keys if k and k in scope.letters), default=0)
        return total

    found = {}
    for scope in free if index.records else ():
        named = index.named(scope)
        best_named = sorted(named, key=named.__getitem__, reverse=True)[:_RIVALS]
        for record in dict.fromkeys([*domain.examples, *best_named, *index.mentioned(scope)]):
            if record.url in (None, scope.page.url) or record not in domain.examples:
                found[scope.index, record] = surprise(scope, record, named.get(record, 0))
    return found


def _least(record: Record, typed: set[Record]) -> float:
    """A typed record of one or two values cannot be very surprising, and yet is on the site."""
    return min(PARAMETERS.least_surprise, len(record.values) if record in typed else math.inf)


def _pooled(best: Record, others: Iterable[Record], domain: Domain) -> dict[str, tuple[str, ...]]:
    """The user's table and the domain may each know a part of one entity."""

    def names(record: Record) -> set[str]:
        return {name_key(v) for name in identifying(domain) for v in record.values.get(name, ())}

    values = dict(best.values)
    for other in others:
        if names(other) & names(best):
            values = {**other.values, **values}
    return values


def say_little(examples: Mapping[int, Example]) -> bool:
    """Whether the known records on a site are too few to tell its columns, and none is typed."""
    return len(examples) < _FEW_LINKS and not any(each.is_typed for each in examples.values())
