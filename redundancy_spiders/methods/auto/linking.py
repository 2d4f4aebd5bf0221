"""Which known record each page is about."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.values.spelling import fold, name_key, name_variants

_MOST_NAMESAKES = 6
"""A value that more records share points to none of them."""
_LONGEST_NAME = 250
_SURE = 6.0
"""The surprise, in nats, at which a link is as good as certain."""


class Link(NamedTuple):
    record: Record
    values: Mapping[str, tuple[str, ...]]
    """The record's values, completed from other records of the same entity."""
    weight: float
    """How sure the link is, up to 1."""
    is_example: bool = False
    """The user said so with the record's URL, and probably copied its values from the page."""


class Linker:
    """Finds records by what a page calls itself, and checks them against the rest of the page."""

    def __init__(self, domain: Domain) -> None:
        self._records = domain.records
        self._names = {name for name, each in domain.attributes.items() if each.identifies}
        self._by_url = {record.url: record for record in domain.records if record.url}
        self._by_key: dict[str, list[Record]] = defaultdict(list)
        self._by_variant: dict[str, list[Record]] = defaultdict(list)
        self._by_word: dict[str, list[Record]] = defaultdict(list)
        self._by_value: dict[str, list[Record]] = defaultdict(list)
        for record in domain.records:
            for name in self._names_of(record):
                self._by_key[name_key(name)].append(record)
                for key in name_variants(name):
                    self._by_variant[key].append(record)
                for word in set(fold(name).split()):
                    self._by_word[word].append(record)
            for value in self._facts_of(record):
                self._by_value[value].append(record)

    def link(self, outlines: Sequence[Outline]) -> dict[int, Link]:
        """The link of each page that has one, by the page's index."""
        candidates = [self._candidates(outline) for outline in outlines]
        facts = {
            fact for found in candidates for record in found for fact in self._facts_of(record)
        }
        shown = {fact: sum(outline.shows(fact) for outline in outlines) for fact in facts}
        links: dict[int, Link] = {}
        for index, (outline, found) in enumerate(zip(outlines, candidates, strict=True)):
            if example := self._by_url.get(outline.page.url):
                links[index] = Link(example, example.values, 1.0, is_example=True)
                continue
            surprises = {
                record: named + self._corroboration(record, outline, shown, len(outlines))
                for record, named in found.items()
            }
            best = max(surprises, key=surprises.__getitem__, default=None)
            if best and surprises[best] >= _SURE / 2:
                values = self._pooled(best, [r for r in found if surprises[r] >= _SURE / 2])
                links[index] = Link(best, values, min(1.0, surprises[best] / _SURE))
        return _one_page_a_record(links)

    def _pooled(self, best: Record, likely: Sequence[Record]) -> dict[str, tuple[str, ...]]:
        """The user's table and the domain may each know a part of one entity."""
        keys = set(map(name_key, self._names_of(best)))
        values = dict(best.values)
        for record in likely:
            if keys & set(map(name_key, self._names_of(record))):
                values = {**record.values, **values}
        return values

    def _candidates(self, outline: Outline) -> dict[Record, float]:
        """The records that a page may be about, each with the weight of its name alone."""
        found: dict[Record, float] = {}

        def offer(records: Sequence[Record], weight: float) -> None:
            for record in records if len(records) <= _MOST_NAMESAKES else ():
                found[record] = max(found.get(record, 0.0), weight)

        for text, weight in _naming_texts(outline):
            offer(self._by_key.get(name_key(text), ()), weight)
            for key in sorted(name_variants(text)):
                offer(self._by_key.get(key, ()), weight * 0.9)
                offer(self._by_variant.get(key, ()), weight * 0.5)
        for record, likeness in self._similarly_named(outline):
            offer([record], 4.0 * likeness)
        for words, slot in zip(outline.folded, outline.slots, strict=True):
            if outline.slot_sizes[slot] == 1 and len(words) > 1:
                offer(self._by_value.get(words, ()), -1.5)
        return found

    def _similarly_named(self, outline: Outline) -> Iterator[tuple[Record, float]]:
        """Records whose names share rare words with the heading, as shops' product names do."""
        heading = set(outline.folded[outline.heading].split()) if outline.texts else set()
        rare = (word for word in sorted(heading) if len(self._by_word.get(word, ())) <= 30)
        records = dict.fromkeys(record for word in rare for record in self._by_word.get(word, ()))
        for record in records:
            words = set(fold(" ".join(self._names_of(record))).split())
            norm = math.sqrt(self._weight(words) * self._weight(heading))
            if (likeness := self._weight(words & heading) / norm) >= 0.5:
                yield record, likeness

    def _weight(self, words: set[str]) -> float:
        counts = (len(self._by_word.get(word, ())) for word in sorted(words))
        return sum(math.log(2 + len(self._records) / (1 + count)) ** 2 for count in counts)

    def _corroboration(
        self, record: Record, outline: Outline, shown: dict[str, int], pages: int
    ) -> float:
        """How surprising it would be for another entity's page to show the record's other facts."""
        total = 0.0
        for name, values in record.values.items():
            chances = [
                max(shown[fact] / (pages + 1), (len(self._by_value[fact]) - 1) / len(self._records))
                for fact in map(fold, values)
                if name not in self._names and outline.shows(fact) and fact in shown
            ]
            total += min(2.5, -math.log(min(chances, default=1.0)))
        return total

    def _names_of(self, record: Record) -> list[str]:
        return [value for name in sorted(self._names) for value in record.values.get(name, ())]

    def _facts_of(self, record: Record) -> set[str]:
        facts = (values for name, values in record.values.items() if name not in self._names)
        return {fold(value) for values in facts for value in values} - {""}


def _naming_texts(outline: Outline) -> Iterator[tuple[str, float]]:
    """Texts that may name the page's entity. One in a repeated slot names a neighbour instead."""
    yield from ((title, 4.0) for title in outline.titles)
    for index, node in enumerate(outline.texts):
        if index == outline.heading:
            yield node.text, 4.0
        elif outline.slot_sizes[outline.slots[index]] == 1 and not outline.is_label(index):
            yield node.text[:_LONGEST_NAME], 2.0 if abs(index - outline.heading) < 10 else 0.5


def _one_page_a_record(links: dict[int, Link]) -> dict[int, Link]:
    """A record that many pages claim is an advertisement, or the site's own name."""
    claims = Counter(link.record for link in links.values())
    return {
        index: link if link.is_example else link._replace(weight=link.weight / claims[link.record])
        for index, link in links.items()
        if link.is_example or claims[link.record] <= 3
    }
