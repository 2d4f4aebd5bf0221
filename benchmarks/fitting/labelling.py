"""How right each of the learner's candidates is, by a site's truth."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from benchmarks.long_text import shingles
from redundancy_spiders.learning.evaluation.matching import ItemPair, Value
from redundancy_spiders.learning.evaluation.truth import TrueRecord
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.trees.nodes import Tree
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Record
from redundancy_spiders.values.phrases import phrase_key

Truths = Mapping[int, TrueRecord]
"""The true record of each scope that has one."""

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_shingles = lru_cache(maxsize=256)(shingles)


def f1_of(candidate: Candidate, attribute: str, truths: Truths, kind: str | None = None) -> float:
    scopes, kind = candidate.search.site.scopes, kind or candidate.type
    tallies = (
        _tally(candidate.values[at], kind, scopes[at].page, truths[at], attribute) for at in truths
    )
    right, total = map(sum, zip((0, 0), *tallies, strict=True))
    return 2 * right / total if right else 0


def with_bare_numbers(truths: Truths, attribute: str) -> Truths:
    """Where every value is a number with one unit, the number alone is right too."""
    firsts = {at: r.values[attribute][0] for at, r in truths.items() if r.values.get(attribute)}
    units = {re.sub(r"s\b", "", _NUMBER.sub("#", each[0])) for each in firsts.values()}
    if len(units) != 1 or (unit := units.pop()).count("#") != 1 or "ago" in unit:
        return truths
    bare = {at: [(*each, _NUMBER.findall(each[0])[0])] for at, each in firsts.items()}
    return {**truths, **{at: TrueRecord("", {attribute: bare[at]}) for at in bare}}


@lru_cache(maxsize=1 << 18)
def _tally(
    texts: Texts, kind: str, page: Page, true: TrueRecord, attribute: str
) -> tuple[int, int]:
    """How many values are right, and how many are given and true together."""
    wanted = true.values.get(attribute, ())
    if attribute == "body" and wanted:
        one, other = _shingles(" ".join(texts)), _shingles(wanted[0][0])
        return (one & other).total(), one.total() + other.total()
    if kind == "url":
        values: list[Value] = list(filter(None, map(page.absolute, texts)))
    else:
        readings = [reading_of(kind, text) for text in texts]
        values = [each.value if each else text for each, text in zip(readings, texts, strict=True)]
    if tolerated := true.tolerated.get(attribute):
        values = ItemPair("", {"": values}, {"": tolerated}).compare("", "").wrong
    return ItemPair("", {"": values}, {"": wanted}).compare("", "").right, len(values) + len(wanted)


def segmentation_f1(
    segmentation: Segmentation, truths: Mapping[int, Sequence[TrueRecord]]
) -> float:
    """Each true record counts as far as one run, of its own, holds it."""
    found = 0.0
    for at, records in truths.items():
        runs = [run for run in segmentation.runs if run[0].tree.scope == at]
        if runs:
            tree, shown = runs[0][0].tree, showing(segmentation.survey.scopes[at], tuple(records))
            spans = [
                tree.letters[tree.offsets[r[0].first_text] : tree.offsets[r[-1].last_text]]
                for r in runs
            ]
            found += sum(share**2 for _, _, share in _paired(spans, records, shown))
    scale, true = segmentation.scale, sum(map(len, truths.values()))
    return 2 * min(scale * found, true) / (scale * len(segmentation.runs) + true)


def truths_of(
    scopes: Sequence[Scope], records: Sequence[TrueRecord], page: Tree
) -> dict[int, TrueRecord]:
    """For some scopes of one page."""
    paired = _paired([scope.tree.letters for scope in scopes], records, page)
    return {scopes[at].index: record for at, record, share in paired if 2 * share > 1}


@lru_cache(maxsize=8)
def showing(page: Scope, records: tuple[TrueRecord, ...]) -> Tree:
    """A page's markup or, if its scripts draw the records, the data that has them."""
    shown = (
        t for t in page.trees if 2 * sum(len(f) > 1 for f, _ in _facts(records, t)) > len(records)
    )
    return next(shown, page.tree)


def as_record(true: TrueRecord) -> Record:
    return Record(
        {name.rpartition(".")[2]: cell for name, cell in true.as_row().items()}, from_seeds=True
    )


def _paired(
    spans: Sequence[str], records: Sequence[TrueRecord], page: Tree
) -> list[tuple[int, TrueRecord, float]]:
    """Spans with the records that they hold most of, of what the page shows at all."""
    scored = []
    for number, (facts, telling) in enumerate(_facts(tuple(records), page)):
        holding = [at for at, span in enumerate(spans) if telling in span] if facts else []
        for at in holding:
            share = sum(any(key in spans[at] for key in keys) for keys in facts) / len(facts)
            scored.append((-share, abs(at / len(spans) - number / len(records)), at, number))
    paired, spans_taken, records_taken = [], set(), set()
    for share, _, at, number in sorted(scored):
        if at not in spans_taken and number not in records_taken:
            paired.append((at, records[number], -share))
            spans_taken.add(at)
            records_taken.add(number)
    return paired


@lru_cache(maxsize=8)
def _facts(records: tuple[TrueRecord, ...], page: Tree) -> list[tuple[list[list[str]], str]]:
    """For each record, the spellings of each value that the page shows, and the rarest of them."""
    count = cache(page.letters.count)
    found = []
    for record in records:
        firsts = (values[0] for name, values in record.values.items() if name != "link")
        shown = ([key for key in map(phrase_key, each) if key and count(key)] for each in firsts)
        facts = list(filter(None, shown))
        keys = (key for keys in facts for key in keys)
        found.append((facts, min(keys, key=lambda key: (count(key), -len(key)), default="")))
    return found
