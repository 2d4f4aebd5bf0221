"""Finding the text steps that turn a column of texts into an attribute's values."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from redundancy_spiders.methods.auto.bending import TRAILERS, bending
from redundancy_spiders.methods.auto.expectation import Span
from redundancy_spiders.methods.auto.likeness import mean
from redundancy_spiders.methods.auto.placement import Placement
from redundancy_spiders.methods.auto.scoring import Evidence, Judge, Values
from redundancy_spiders.methods.auto.sources import Source
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.candidates.cuts import (
    LIST_SEPARATORS,
    RARER_SEPARATORS,
    Steps,
    cuts_around,
    separators_in,
    template_cuts,
)
from redundancy_spiders.wrappers.rules import Rule, refine
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    AfterLast,
    Before,
    Drop,
    RemoveNotes,
    RemovePrefix,
    Split,
    Take,
)
from redundancy_spiders.wrappers.steps.reading import Find

_PLACEHOLDERS = frozenset("unknown|n a|none|not available|not specified|tba|null".split("|"))
_MOST_VOTED_CUTS = 6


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


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


class Refiner:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.wanted, self.parameters = judge.wanted, judge.parameters
        self._is_list = judge.wanted.attribute.is_list
        self._spans = cache(self._find_spans)

    def promise(self, source: Source) -> float:
        """Roughly the score that a source would reach with the right steps."""
        whole = self.candidate(source, ())
        ideal: list[tuple[str, ...]] = []
        for page, texts in enumerate(source.texts):
            looked_at = texts if self._is_list else texts[:3]
            found = [text[a:b] for text in looked_at for a, b in self._spans(page, text)]
            ideal.append(tuple(dict.fromkeys(found or texts))[: None if self._is_list else 1])
        waste = math.log(_length(source.texts) / _length(ideal))
        perfect = self.judge.score(self.judge.weigh(tuple(ideal)), source.placement)
        return max(whole.score, (whole.score + 2 * perfect) / 3 - 0.2 * waste)

    def candidates(self, source: Source) -> list[Candidate]:
        """A source with each likely list of steps, the best first."""
        flat = source.flat
        cuts: list[Steps] = [(), *self._voted_cuts(source), *template_cuts(flat)]
        if not self.wanted.is_text:
            finding = Find(self.wanted.type)
            cuts += [(finding,), (finding, Take(1)), (finding, Take(-1))]
        if self._is_list and (separators := separators_in(flat, LIST_SEPARATORS)):
            cuts += [(*cut, Split(separators)) for cut in cuts]
        return best_first(self.candidate(source, steps) for steps in dict.fromkeys(cuts))

    def polished(self, candidate: Candidate) -> Candidate:
        """Change one step at a time while that raises the score."""
        while True:
            changed = (self.candidate(candidate.source, s) for s in self._changes(candidate))
            best = best_first(changed)[0]
            if best.score <= candidate.score:
                return candidate
            candidate = best

    def without_placeholders(self, candidate: Candidate) -> Candidate:
        """A site's word for a missing value gives null. A name may be any word."""
        values = {value for found in candidate.values for value in found}
        empty = [v for v in values if fold(v) in _PLACEHOLDERS and not self.wanted.is_known(v)]
        if not empty or self.wanted.attribute.identifies:
            return candidate
        return self.candidate(candidate.source, (*candidate.steps, Drop(tuple(sorted(empty)))))

    def candidate(self, source: Source, steps: Steps) -> Candidate:
        refined = [_refined(texts, steps) if texts else () for texts in source.texts]
        if self.wanted.is_declared:
            refined = [tuple(filter(self.wanted.fit, texts)) for texts in refined]
        values = tuple(refined if self._is_list else (texts[:1] for texts in refined))
        crowded = sum(kept != all_ for kept, all_ in zip(values, refined, strict=True))
        marks = (step.text for step in steps if isinstance(step, After | RemovePrefix))
        labels = (self._label_in_text(mark, source, values) for mark in marks)
        waste = math.log(_length(source.texts) / _length(values)) if steps else 0.0
        cost = self.parameters.step_cost * (sum(map(_size, steps)) + max(0.0, waste))
        cost += self.parameters.counting_cost * _counted_marks(source, steps)
        placement = source.placement._replace(
            label=max([source.placement.label, *labels]),
            cost=source.placement.cost + cost + 0.3 * crowded / len(values),
            bent=source.placement.bent + bending(steps, source, self.wanted),
        )
        evidence = self.judge.weigh(values)
        score = self.judge.score(evidence, placement)
        return Candidate(source, steps, values, evidence, placement, score)

    def _label_in_text(self, mark: str, source: Source, values: Values) -> float:
        """The match of a label that a step cuts off, over the pages on which it gives a value."""
        if not (match := self.wanted.label_match(mark)) or not any(values):
            return 0.0

        def on_page(texts: tuple[str, ...]) -> float:
            before, found, _ = "\n".join(texts).partition(mark)
            line = before.rpartition("\n")[2]  # `Price:` may be the end of `Total Price:`.
            is_longer = line.replace(" ", "").isalpha() and len(line.split()) <= 2
            return (
                self.wanted.label_match(line + mark) if is_longer and found else match * bool(found)
            )

        return mean(on_page(t) for t, found in zip(source.texts, values, strict=True) if found)

    def _find_spans(self, page: int, text: str) -> list[Span]:
        """Where the page's own value stands in a text, or failing that, any likely one."""
        own = [_span_of(known, text) for known in self.judge.known.get(page, ())]
        found = sorted(span for span in own if span)
        if not found and page in self.judge.known and not self.wanted.is_text:
            spans = self.wanted.spans(text)
            return sorted(spans, key=lambda s: -self.judge.agreement(page, (text[slice(*s)],)))[:1]
        return found or self.wanted.spans(text)

    def _voted_cuts(self, source: Source) -> list[Steps]:
        votes: Counter[Steps] = Counter()
        for page, texts in enumerate(source.texts):
            proposed: list[Steps] = []
            for text in texts[:20]:
                if spans := self._spans(page, text):
                    proposed += cuts_around(text, spans[0][0], spans[-1 if self._is_list else 0][1])
            weight = 10 if page in self.judge.known else 1
            votes.update(dict.fromkeys(filter(None, proposed), weight))
        return [steps for steps, _ in votes.most_common(_MOST_VOTED_CUTS)]

    def _changes(self, candidate: Candidate) -> Iterator[Steps]:
        steps = candidate.steps
        splits = steps[-1].at if steps and isinstance(steps[-1], Split) else ()
        cuts = steps[:-1] if splits else steps
        ending = steps[len(cuts) :]
        flat = candidate.source.flat
        yield from ((*steps[:at], *steps[at + 1 :]) for at in range(len(steps)))
        yield (*cuts, RemoveNotes(), *ending)
        for mark in separators_in(flat, TRAILERS):
            yield (*cuts, Before(mark), *ending)
        for mark in separators_in(flat, LIST_SEPARATORS + RARER_SEPARATORS) * self._is_list:
            toggled = tuple(m for m in splits if m != mark) if mark in splits else (*splits, mark)
            kept = tuple(step for step in cuts if step != Before(mark))
            yield (*kept, Split(toggled)) if toggled else kept


def _counted_marks(source: Source, steps: Steps) -> int:
    """The steps that find a line by counting marks, and so take the next if one is missing."""
    marks = [step.text for step in steps if isinstance(step, After | AfterLast)]
    wordless = sum(not any(map(str.isalpha, mark)) for mark in marks)
    return wordless if wordless and any(text.count("\n") > 1 for text in source.flat) else 0


def _size(step: Step) -> float:
    return (1 + len(step.at)) / 2 if isinstance(step, Split) else 1


@lru_cache(maxsize=1 << 16)
def _refined(texts: tuple[str, ...], steps: Steps) -> tuple[str, ...]:
    return tuple(refine(list(texts), steps))


def _length(column: Iterable[tuple[str, ...]]) -> int:
    return 1 + sum(len(text) for texts in column for text in texts)


def _span_of(known: str, text: str) -> Span | None:
    """Where a text spells a value, if need be with other punctuation between its words."""
    if not fold(known) or f" {fold(known)} " not in f" {fold(text)} ":
        return None
    loosely = r"[\W_]+".join(re.findall(r"[^\W_]+", known))
    for pattern in (re.escape(known), loosely):
        if match := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE):
            return match.span()
    return None
