"""The learner's rankers, each fitted to its own kind of question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.fitting.covers import RIGHT
from benchmarks.fitting.logistic import Choice, fit, fit_each
from benchmarks.fitting.questions import Question
from redundancy_spiders.learning.learner.measure import features
from redundancy_spiders.learning.learner.measuring import AGAINST_BEST, Measured
from redundancy_spiders.learning.learner.ranker import STANDING, Ranker, Ranking
from redundancy_spiders.learning.learner.segment import features as segment_features

_WORTH_OF_NONE = 0.4
"""Below this F1, a column is worse than none."""
_TOLERANCE = 0.05
"""A rival that is this much short of the best F1 is acceptable to 1/e."""
_GENERATED = 0.4
"""The importance of a generated site, against a real one."""

_SCARCE = 3
"""The importance of a question about a built-in domain, which few of the sites have."""
_IMAGINED = 0.3
"""The importance of a question without its right answers, as if the site lacked the attribute."""
_UNRELATED = 0.05
_TYPED = ("examples", "rows", "nested", "text")
_WORTH_OF_A_WARNING = (3.0, 0.7)
"""What a wrong column weighs against a right one, with typed examples and without.

With examples few columns are wrong, and none would be doubted. Without, too many right ones would.
"""

_SITUATIONS = (
    "typed_examples",
    "linked_records",
    "no_known_record",
    "names_alone",
    "seeks_name",
    "seeks_typed_value",
    "seeks_other_text",
)
_CONFIDENCE_FEATURES = (
    "typed_examples",
    "linked_records",
    "no_known_record",
    "gives_every_example",
    "exact_agreement",
    "agreement_beyond_chance",
    "label_matches",
    "markup_matches",
    "distinct_known_values",
    "consensus",
    "coverage",
    "coverage_against_best",
    "known_shapes",
    "outliers_in_length",
    "holds_labels",
    "positions",
    "cuts",
    "cuts_between_words",
    "splits",
    "has_fallback",
    "is_offered",
    "is_not_offered",
    "offered_name_matches",
    "chance_of_being_a_column",
    "has_sought_role",
    "has_another_role",
    "variety",
    "drops_further_values",
)


class Answer(NamedTuple):
    """What a ranker chose, where it was fitted without the question's domain."""

    question: Question
    merit: float
    standing: Measured


def fit_segments(questions: Sequence[Question]) -> Ranker:
    signs = segment_features.FEATURES.signs
    return fit(list(_choices(questions, "segments")), signs, ("has_examples",), penalty=1.5)


def fit_columns(questions: Sequence[Question]) -> Ranker:
    signs = features.SIGNS
    return fit(list(_choices(questions, "columns")), signs, _SITUATIONS, penalty=4)


def fit_confidence(answers: Sequence[Answer]) -> Ranker:
    known = features.SIGNS
    signs = {name: known[name] for name in _CONFIDENCE_FEATURES} | dict.fromkeys(STANDING, 1)
    rows = Measured(answers[0].standing.names, np.vstack([a.standing.matrix for a in answers]))
    merits = np.array([answer.merit for answer in answers])
    importance = np.array([_site_weight(answer.question) for answer in answers])
    is_typed = np.array([answer.question.given in _TYPED for answer in answers])
    importance *= np.where(merits < RIGHT, np.where(is_typed, *_WORTH_OF_A_WARNING), 1)
    return fit_each(rows, merits >= RIGHT, importance, signs, penalty=4)


def answers_of(ranker: Ranker, questions: Iterable[Question]) -> Iterator[Answer]:
    for question in questions:
        if question.ranker == "columns" and question.overlaps is not None:
            ranking = Ranking(ranker, question.measured, question.overlaps.astype(float))
            best = ranking.order[0]
            yield Answer(question, question.merits[best], ranking.standing(best))


def _choices(questions: Iterable[Question], ranker: str) -> Iterator[Choice]:
    own = [question for question in questions if question.ranker == ranker and len(question.merits)]
    draws = Counter((q.domain, q.site, q.given, q.subject) for q in own)
    for q in own:
        # A list's records may leave some of their facts to a heading above them.
        is_the_list = ranker == "segments" and q.merits.max() > _WORTH_OF_NONE / 2
        merits = np.append(q.merits / q.merits.max() if is_the_list else q.merits, _WORTH_OF_NONE)
        acceptable = np.exp((merits - merits.max()) / _TOLERANCE)
        importance = _site_weight(q) / draws[q.domain, q.site, q.given, q.subject] ** 0.5
        importance *= _SCARCE if ranker == "columns" and q.given in ("listings", "builtin") else 1
        yield Choice(q.measured, acceptable[:-1], acceptable[-1], importance)
        if (
            ranker == "columns"
            and q.given not in _TYPED
            and 0 < (wrong := q.merits < _UNRELATED).sum() < len(wrong)
        ):
            yield Choice(among(q.measured, wrong), np.zeros(wrong.sum()), 1, _IMAGINED * importance)


def among(measured: Measured, kept: NDArray[np.bool_]) -> Measured:
    """Some of the rivals, as they would have been measured alone."""
    matrix, signs = measured.matrix[kept], features.SIGNS
    for at, name in enumerate(measured.names):
        if name.endswith(AGAINST_BEST):
            matrix[:, at] -= matrix[:, at].min() if signs[name] < 0 else matrix[:, at].max()
    return Measured(measured.names, matrix)


def _site_weight(question: Question) -> float:
    return _GENERATED if question.is_generated else 1.0
