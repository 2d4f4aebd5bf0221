"""Fitting what discovers a table: which candidates are columns, how surely, and their roles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.fitting.boosting import Growth, fit_probabilities
from benchmarks.fitting.labelling import Truths, f1_of
from benchmarks.fitting.logistic import fit_each
from redundancy_spiders.learning.learner.discover import cover, measure
from redundancy_spiders.learning.learner.discover.kinds import type_of
from redundancy_spiders.learning.learner.discover.overlaps import Overlaps, overlaps_of
from redundancy_spiders.learning.learner.discover.roles import role_features
from redundancy_spiders.learning.learner.discover.search import Discovery
from redundancy_spiders.learning.learner.measuring import Matrix, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.ranker import Forest, Ranker

RIGHT = 0.95
"""The F1 from which a column counts as right."""
_WORTH_OF_A_WARNING = 2.5
"""A wrong column weighs so much more than a right one, so that confidence errs towards doubt."""

ROLES = {
    "title": "title name subject headline event",
    "description": "description abstract",
    "excerpt": "excerpt summary snippet teaser",
    "date": "date published started date_time last_post_date updated",
    "posted": "posted posted_ago age",
    "price": "price amount",
    "old_price": "old_price original_price was_price regular_price list_price msrp",
    "salary": "salary pay",
    "author": "author authors posted_by started_by thread_starter last_post_by last_post_author",
    "company": "company employer",
    "brand": "brand",
    "location": "location address city neighborhood",
    "badge": "badge badges promotion promo",
    "category": "category categories section type",
    "tags": "tags labels skills keywords",
    "features": "features highlights",
    "rating": "rating score",
    "reviews": "reviews raters",
    "comments": "comments replies",
    "rank": "rank",
    "time": "time",
    "duration": "duration reading_time",
}
"""Each role, with the names that labels give it."""

_GROWTH = Growth(trees=400, leaves=24, rate=0.06, share_of_features=0.15)
_ROLE_GROWTH = Growth(trees=60, leaves=6, rate=0.15, least_weight=0.3, share_of_features=0.4)
_TOLERANCE = 0.125
"""A reading that is this much short of the best F1 is right to 1/e."""
_WORTH_KEEPING = 0.7
_USUAL_COLUMNS = 12
_UNLABELLED = 0.2
"""The importance of a text that the labels say nothing of, where they are not complete."""
_GENERATED = 0.5
_RARE = 0.2
"""An attribute that fewer records have is not scored."""
_PROSE = 150
"""Characters from which even complete labels may leave a text out."""


@dataclass(frozen=True)
class Table:
    """A labelled site's candidates, and the F1 of each for each true attribute."""

    domain: str
    site: str
    is_complete: bool
    measured: Measured
    overlaps: Overlaps
    attributes: Sequence[str]
    merits: Matrix
    shown: Sequence[str]
    """What each candidate is, for one who reads the mistakes."""
    values: Sequence[Sequence[str]]
    """Some of each attribute's."""

    @property
    def is_a_page(self) -> bool:
        return not self.measured.matrix[0, self.measured.names.index("is_on_result_page")]

    @cached_property
    def rightness(self) -> Matrix:
        best = np.maximum(self.merits.max(axis=0), _WORTH_KEEPING)
        return np.exp((self.merits - best) / _TOLERANCE).max(axis=1)

    @cached_property
    def importance(self) -> Matrix:
        """The right readings of an attribute share theirs."""
        importance = np.ones(len(self.merits))
        for is_best in (
            self.merits >= np.maximum(RIGHT * self.merits.max(axis=0), _WORTH_KEEPING)
        ).T:
            importance[is_best] = max(is_best.sum(), 1) ** -0.5
        is_right = self.rightness > 1 / 2
        is_rival = cover.Cover(importance, self.overlaps).clashes()[:, is_right].any(axis=1)
        is_rival |= is_right | (self.merits.max(axis=1) > 1 - _WORTH_KEEPING)
        features = dict(zip(self.measured.names, self.measured.matrix.T, strict=True))
        is_unscored = (features["length"] > np.log(_PROSE)) | (features["coverage"] < _RARE)
        importance[~is_rival & (is_unscored | (not self.is_complete))] = _UNLABELLED
        return importance * self.weight

    @property
    def weight(self) -> float:
        """A wide table counts as one site."""
        share = min(1, _USUAL_COLUMNS / len(self.attributes))
        return share * (_GENERATED if self.domain.startswith("generated") else 1)

    @cached_property
    def role_features(self) -> Measured:
        """Of each attribute's best candidate."""
        best = self.measured.matrix[self.merits.argmax(axis=0)]
        return role_features(Measured(self.measured.names, best), self.values)


def table_of(
    site: Site, truths: dict[str, Truths], name: tuple[str, str], is_complete: bool
) -> Iterator[Table]:
    if found := Discovery(site).texts:
        kinds = zip(found, map(type_of, found), strict=True)
        merits = [[f1_of(c, each, truths[each], kind) for each in truths] for c, kind in kinds]
        shown = [f"{c.is_list} {c.filled} {c.flat[:3]}"[:120] + f" {c.column.rule}" for c in found]
        overlaps = Overlaps(*(each.astype(np.float16) for each in overlaps_of(found)))
        measured = measure.measure(found)
        values = [
            [v[0] for r in own.values() for v in r.values.get(n, ())] for n, own in truths.items()
        ]
        yield Table(
            *name, is_complete, measured, overlaps, list(truths), np.array(merits), shown, values
        )


def fit_cover(tables: Sequence[Table]) -> Forest:
    rightness = np.concatenate([table.rightness for table in tables])
    importance = np.concatenate([table.importance for table in tables])
    rows = _stacked([table.measured for table in tables])
    return fit_probabilities(rows, rightness, importance, measure.SIGNS, _GROWTH)


@dataclass(frozen=True)
class Covered:
    """What a forest chose, where it was fitted without the table's domain."""

    table: Table
    chosen: list[int]
    standing: Measured

    @classmethod
    def by(cls, forest: Forest, table: Table) -> Covered:
        chances = forest.probabilities(table.measured)
        chances[chances < PARAMETERS.least_chance] = 0
        covering = cover.Cover(chances, Overlaps(*(m.astype(float) for m in table.overlaps)))
        chosen = covering.choose()
        own = Measured(table.measured.names, table.measured.matrix[chosen]).only(cover.OWN_FEATURES)
        return cls(table, chosen, covering.standing(chosen, table.is_a_page).beside(own))

    @cached_property
    def merits(self) -> Matrix:
        """An attribute serves one column."""
        merits = self.table.merits[self.chosen]
        is_best = np.arange(len(merits))[:, None] == merits.argmax(axis=0) if len(merits) else 0
        return (merits * is_best).max(axis=1)


def fit_cover_confidence(answers: Sequence[Covered]) -> Ranker:
    merits = np.concatenate([each.merits for each in answers])
    importance = np.concatenate([each.table.importance[each.chosen] for each in answers])
    importance[importance <= _UNLABELLED] *= _UNLABELLED  # What is unlabelled may well be right.
    importance *= np.where(merits < _WORTH_KEEPING, _WORTH_OF_A_WARNING, 1)
    rows = _stacked([each.standing for each in answers])
    signs = cover.SIGNS | {name: measure.SIGNS[name] for name in cover.OWN_FEATURES}
    return fit_each(rows, merits >= _WORTH_KEEPING, importance, signs, penalty=2)


def fit_roles(tables: Sequence[Table]) -> dict[str, Forest]:
    """From one right candidate of each attribute."""
    parts, names, weights = [], [], []
    for table in tables:
        found = np.flatnonzero(table.merits.max(axis=0) >= RIGHT)
        parts.append(table.role_features.matrix[found])
        names += [table.attributes[at] for at in found]
        weights += [table.weight] * len(found)
    rows = Measured(tables[0].role_features.names, np.vstack(parts))
    return {
        role: fit_probabilities(
            rows, np.isin(names, words.split()), np.array(weights), {}, _ROLE_GROWTH
        )
        for role, words in ROLES.items()
    }


def _stacked(parts: Sequence[Measured]) -> Measured:
    return Measured(parts[0].names, np.vstack([part.matrix for part in parts]))
