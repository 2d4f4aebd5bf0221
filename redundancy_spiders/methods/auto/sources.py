"""Columns of texts that may hold an attribute, each with the best way to select it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import median
from typing import NamedTuple, TypeAlias

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.markup import JSON_LD, property_of
from redundancy_spiders.methods.auto.placement import Placement, hang, place
from redundancy_spiders.methods.auto.scoring import Evidence, Judge
from redundancy_spiders.methods.auto.site import Column
from redundancy_spiders.wrappers.candidates.anchors import Selector
from redundancy_spiders.wrappers.rules import Rule, select_texts
from redundancy_spiders.wrappers.steps.reading import Json

Way: TypeAlias = Selector | Json
Texts: TypeAlias = tuple[tuple[str, ...], ...]

_LONGEST_SOURCE = 1500
_SOUND_VALUES = Evidence(fit=1, coverage=1, variety=1)


class Source(NamedTuple):
    rule: Rule
    texts: Texts
    placement: Placement
    ways: tuple[Way, ...]
    """All the ways to these texts, the best first. On other pages they may differ."""

    @property
    def flat(self) -> list[str]:
        return [text for texts in self.texts for text in texts]


def sources_for(judge: Judge, ways: Iterable[Way]) -> list[Source]:
    alike: dict[Texts, list[tuple[Way, Placement]]] = defaultdict(list)
    for way, texts, placement in _selected(judge, ways):
        alike[texts].append((way, placement))
    sources = []
    for texts, options in alike.items():
        options.sort(key=lambda option: -judge.score(_SOUND_VALUES, option[1]))
        best, placement = options[0]
        rule = Rule(best.xpath) if isinstance(best, Selector) else Rule(JSON_LD, (best,))
        sources.append(Source(rule, texts, placement, tuple(way for way, _ in options)))
    return sources


def _selected(judge: Judge, ways: Iterable[Way]) -> Iterator[tuple[Way, Texts, Placement]]:
    site, wanted, parameters = judge.site, judge.wanted, judge.parameters
    seen: dict[Column, tuple[Texts, Placement]] = {}
    scripts: list[list[str]] = []
    for way in ways:
        if isinstance(way, Json):
            scripts = scripts or [select_texts(JSON_LD, each.page.root) for each in site.outlines]
            if any(texts := tuple(tuple(way.apply(found)) for found in scripts)):
                yield way, texts, _declared_in_json(judge, way)
        elif (column := site.column(way)) and not _is_article(column, wanted):
            if (known := seen.get(column)) is None:
                texts = tuple(tuple(piece.text for piece in pieces) for pieces in column)
                known = seen[column] = texts, place(site, wanted, column, parameters)
            yield way, known[0], hang(known[1], way, wanted, parameters.position_cost)


def _is_article(column: Column, wanted: Expectation) -> bool:
    """Whether the texts are far too long for a value, which makes them slow to search as well."""
    lengths = [sum(len(piece.text) for piece in pieces) for pieces in column if pieces]
    return median(lengths) > max(_LONGEST_SOURCE, 3 * wanted.longest)


def _declared_in_json(judge: Judge, step: Json) -> Placement:
    """A key serves as a label too. A deep one describes something else, such as a review."""
    declared = judge.wanted.name_match(property_of(step)) / (1 if len(step.path) < 3 else 2)
    return Placement(declared=declared, label=declared / 4, nearness=0.7, cost=0.1)
