"""Finding and ranking the rules for one attribute."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from redundancy_spiders.methods.auto.expectation import Span
from redundancy_spiders.methods.auto.leads import selectors_worth_trying
from redundancy_spiders.methods.auto.markup import JSON_LD, json_ld_steps, property_of
from redundancy_spiders.methods.auto.placement import Placement, hang, place
from redundancy_spiders.methods.auto.scoring import Evidence, Judge, Values
from redundancy_spiders.methods.auto.site import Column
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.candidates.cuts import (
    LIST_SEPARATORS,
    RARER_SEPARATORS,
    TEMPLATE_SHARE,
    Steps,
    cuts_around,
    separators_in,
    template_cuts,
)
from redundancy_spiders.wrappers.rules import Rule, refine, select_texts
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    Before,
    Drop,
    RemoveNotes,
    RemovePrefix,
    RemoveSuffix,
    Split,
    Take,
)
from redundancy_spiders.wrappers.steps.reading import Find

Texts: TypeAlias = tuple[tuple[str, ...], ...]

_PLACEHOLDERS = frozenset(
    {"unknown", "n a", "none", "not available", "not specified", "tba", "null"}
)
_MOST_VOTED_CUTS = 6
_TRAILERS = (" (", "\n", " [", "; ")
"""What usually stands between a value and a remark on it."""


class Source(NamedTuple):
    """The best way to select one column of texts."""

    rule: Rule
    texts: Texts
    placement: Placement


@dataclass(frozen=True)
class Candidate:
    source: Source
    steps: Steps
    values: Values
    evidence: Evidence
    placement: Placement
    score: float

    @property
    def rule(self) -> Rule:
        return Rule(self.source.rule.xpath, (*self.source.rule.steps, *self.steps))


class Search:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.site, self.wanted, self.parameters = judge.site, judge.wanted, judge.parameters

    def ranked(self) -> list[Candidate]:
        """The best candidate for each promising column of texts, the best first."""
        sources = sorted([*self._sources(), *self._json_sources()], key=self._promise, reverse=True)
        candidates = [
            max((self._try(source, steps) for steps in self._step_lists(source)), key=_score)
            for source in sources[: self.parameters.columns]
        ]
        candidates.sort(key=_score, reverse=True)
        finalists = self.parameters.finalists
        candidates[:finalists] = map(self.polished, candidates[:finalists])
        return sorted(candidates, key=_score, reverse=True)

    def _sources(self) -> list[Source]:
        placements: dict[Column, Placement] = {}
        best: dict[Texts, tuple[float, Source]] = {}
        for selector in selectors_worth_trying(self.site, self.wanted, self.parameters.leads):
            if (column := self.site.column(selector)) is None:
                continue
            if (placed := placements.get(column)) is None:
                placed = placements[column] = place(self.site, self.wanted, column, self.parameters)
            placement = hang(placed, selector, self.wanted, self.parameters.position_cost)
            merit = self.judge.score(Evidence(fit=1, coverage=1, variety=1), placement)
            texts = tuple(tuple(piece.text for piece in pieces) for pieces in column)
            if texts not in best or merit > best[texts][0]:
                best[texts] = merit, Source(Rule(selector.xpath), texts, placement)
        return [source for _, source in best.values()]

    def _json_sources(self) -> Iterator[Source]:
        pages = [outline.page for outline in self.site.outlines]
        scripts = [select_texts(JSON_LD, page.root) for page in pages]
        for step in json_ld_steps(pages[:5]):
            declared = self.wanted.name_match(property_of(step)) / (1 if len(step.path) < 3 else 2)
            placement = Placement(declared=declared, label=declared / 2, nearness=0.7, cost=0.1)
            yield Source(
                Rule(JSON_LD, (step,)), tuple(tuple(step.apply(s)) for s in scripts), placement
            )

    def _promise(self, source: Source) -> float:
        """The score that a source would reach with perfect steps, less a little for the cutting."""
        is_list = self.wanted.attribute.is_list
        whole = self._try(source, ())
        ideal: list[tuple[str, ...]] = []
        for page, texts in enumerate(source.texts):
            looked_at = texts if is_list else texts[:3]
            found = [text[a:b] for text in looked_at for a, b in self._spans(page, text)]
            ideal.append(tuple(dict.fromkeys(found or texts))[: None if is_list else 1])
        kept = sum(len(value) for found in ideal for value in found)
        waste = math.log(
            (1 + sum(len(text) for texts in source.texts for text in texts)) / (1 + kept)
        )
        perfect = self.judge.score(self.judge.weigh(tuple(ideal)), source.placement)
        return max(whole.score, (whole.score + 2 * perfect) / 3 - 0.2 * waste)

    def _spans(self, page: int, text: str) -> list[Span]:
        """Where the page's own value stands in a text, or failing that, any likely one."""
        own = [_span_of(known, text) for known in self.judge.known.get(page, ())]
        found = sorted(span for span in own if span)
        if not found and page in self.judge.known and not self.wanted.is_text:
            spans = self.wanted.spans(text)
            return sorted(spans, key=lambda s: -self.judge.agreement(page, (text[slice(*s)],)))[:1]
        return found or self.wanted.spans(text)

    def _step_lists(self, source: Source) -> list[Steps]:
        flat = [text for texts in source.texts for text in texts]
        cuts: list[Steps] = [(), *self._voted_cuts(source), *template_cuts(flat)]
        if not self.wanted.is_text:
            finding = Find(self.wanted.type)
            cuts += [(finding,), (finding, Take(1)), (finding, Take(-1))]
        if self.wanted.attribute.is_list and (separators := separators_in(flat, LIST_SEPARATORS)):
            cuts += [(*cut, Split(separators)) for cut in cuts]
        return list(dict.fromkeys(cuts))

    def _voted_cuts(self, source: Source) -> list[Steps]:
        votes: Counter[Steps] = Counter()
        for page, texts in enumerate(source.texts):
            proposed = (
                steps
                for text in texts[:20]
                if (spans := self._spans(page, text))
                for span in [
                    (spans[0][0], spans[-1][1] if self.wanted.attribute.is_list else spans[0][1])
                ]
                for steps in cuts_around(text, *span)
            )
            weight = 10 if page in self.judge.known else 1
            votes.update(dict.fromkeys(filter(None, proposed), weight))
        return [steps for steps, _ in votes.most_common(_MOST_VOTED_CUTS)]

    def polished(self, candidate: Candidate) -> Candidate:
        """Change one step at a time while that raises the score."""
        while True:
            changed = (self._try(candidate.source, steps) for steps in self._changes(candidate))
            best = max(changed, key=_score, default=candidate)
            if best.score <= candidate.score:
                return self._without_placeholders(candidate)
            candidate = best

    def _changes(self, candidate: Candidate) -> Iterator[Steps]:
        steps = candidate.steps
        splits = steps[-1].at if steps and isinstance(steps[-1], Split) else ()
        cuts = steps[:-1] if splits else steps
        ending: Steps = steps[len(cuts) :]
        flat = [text for texts in candidate.source.texts for text in texts]
        yield from ((*steps[:at], *steps[at + 1 :]) for at in range(len(steps)))
        yield (*cuts, RemoveNotes(), *ending)
        for mark in separators_in(flat, _TRAILERS):
            yield (*cuts, Before(mark), *ending)
        if self.wanted.attribute.is_list:
            for mark in separators_in(flat, LIST_SEPARATORS + RARER_SEPARATORS):
                toggled = tuple(
                    each for each in (*splits, mark) if each != mark or mark not in splits
                )
                yield (*cuts, Split(toggled)) if toggled else cuts

    def _without_placeholders(self, candidate: Candidate) -> Candidate:
        if self.wanted.attribute.identifies:
            return candidate
        values = {value for found in candidate.values for value in found}
        empty = sorted(
            v for v in values if fold(v) in _PLACEHOLDERS and not self.wanted.is_known(v)
        )
        return (
            self._try(candidate.source, (*candidate.steps, Drop(tuple(empty))))
            if empty
            else candidate
        )

    def _try(self, source: Source, steps: Steps) -> Candidate:
        refined = [refine(list(texts), steps) if texts else [] for texts in source.texts]
        if self.wanted.is_declared:
            kind = self.wanted.type
            refined = [[text for text in texts if read(kind, text)] for texts in refined]
        is_list = self.wanted.attribute.is_list
        values = tuple(tuple(texts if is_list else texts[:1]) for texts in refined)
        crowded = 0 if is_list else sum(len(texts) > 1 for texts in refined) / len(refined)
        marks = (step.text for step in steps if isinstance(step, After | RemovePrefix))
        placement = source.placement._replace(
            label=max([source.placement.label, *map(self.wanted.label_match, marks)]),
            cost=source.placement.cost + self._cost(source, steps) + 0.15 * crowded,
        )
        evidence = self.judge.weigh(values)
        score = self.judge.score(evidence, placement)
        return Candidate(source, steps, values, evidence, placement, score)

    def _cost(self, source: Source, steps: Steps) -> float:
        cost = self.parameters.step_cost * len(steps)
        flat = [text for texts in source.texts for text in texts]
        lists_by_markup = any(len(texts) > 1 for texts in source.texts)
        for step in steps:
            if isinstance(step, Split):
                cost += self.parameters.step_cost * (len(step.at) - 1) / 2
                is_bent = lists_by_markup and step.at != ("\n",)
                is_bent = is_bent or any(mark in ("/", " & ", " - ") for mark in step.at)
            elif mark := getattr(step, "text", None):
                is_remark = mark in _TRAILERS or isinstance(step, RemovePrefix | RemoveSuffix)
                share = sum(mark in text for text in flat) / len(flat)
                is_bent = share < TEMPLATE_SHARE and not is_remark
            else:
                is_bent = False
            cost += self.parameters.bent_step_cost * is_bent
        return cost


def _score(candidate: Candidate) -> float:
    return candidate.score


def _span_of(known: str, text: str) -> Span | None:
    """Where a text spells a value, if need be with other punctuation between its words."""
    if f" {fold(known)} " not in f" {fold(text)} ":
        return None
    loosely = r"[\W_]+".join(re.findall(r"[^\W_]+", known))
    for pattern in (re.escape(known), loosely):
        if match := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE):
            return match.span()
    return None
