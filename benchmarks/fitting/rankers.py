"""The learner's rankers, each fitted to its own kind of question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.fitting.logistic import Choice, fit
from benchmarks.fitting.questions import KEPT, Question
from redundancy_spiders.learner.discover import features as discovery
from redundancy_spiders.learner.measure import features
from redundancy_spiders.learner.measure.traits import TRAITS
from redundancy_spiders.learner.measuring import AGAINST_BEST, Matrix, Measured
from redundancy_spiders.learner.ranker import STANDING, Ranker, Ranking
from redundancy_spiders.learner.segment import features as segment_features

RIGHT = 0.95
"""The F1 from which a column counts as right."""
_WORTH_OF_NONE = 0.4
"""Below this F1, a column is worse than none."""
_TOLERANCE = 0.05
"""A rival that is this much short of the best F1 is acceptable to 1/e."""
_GENERATED = 0.4
"""The importance of a generated site, against a real one."""

_IMAGINED = 0.3
"""The importance of a question without its right answers, as if the site lacked the attribute."""
_UNRELATED = 0.05
_OFTEN_UNLABELLED = ("is_picture", "is_prose")
_UNLABELLED = 0.25
_TYPED = ("examples", "rows", "nested", "text")

_SITUATIONS = (
    "typed_examples",
    "linked_records",
    "no_known_record",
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
)


class Answer(NamedTuple):
    """What a ranker chose, where it was fitted without the question's domain."""

    question: Question
    merit: float
    standing: Measured


def fit_rankers(questions: Sequence[Question]) -> tuple[Ranker, Ranker, Ranker, Ranker]:
    return (
        fit_segments(questions),
        fit_columns(questions),
        fit_interest(questions),
        fit_tidiness(questions),
    )


def fit_segments(questions: Sequence[Question]) -> Ranker:
    signs = segment_features.FEATURES.signs
    return fit(list(_choices(questions, "segments")), signs, ("has_examples",), penalty=1)


def fit_columns(questions: Sequence[Question]) -> Ranker:
    signs = features.FEATURES.signs | TRAITS.signs
    return fit(list(_choices(questions, "columns")), signs, _SITUATIONS, penalty=4)


def fit_interest(questions: Sequence[Question]) -> Ranker:
    choices = [
        _yes_or_no(Measured(q.measured.names, row[None, :]), merit >= KEPT, importance)
        for q in questions
        if q.ranker == "interest"
        for row, merit, importance in zip(q.measured.matrix, q.merits, _importances(q), strict=True)
    ]
    signs = discovery.FEATURES.signs | TRAITS.signs
    return fit(choices, signs, ("is_on_result_page",), penalty=4)


def fit_tidiness(questions: Sequence[Question]) -> Ranker:
    signs = discovery.FEATURES.signs | TRAITS.signs
    return fit(list(_choices(questions, "tidiness")), signs, (), penalty=2)


def _importances(question: Question) -> Matrix:
    """Labels cover only a few of a site's attributes, so some kinds of "no" say little."""
    measured, is_kept = question.measured, question.merits >= KEPT
    columns = dict(zip(measured.names, measured.matrix.T, strict=True))
    importances = np.ones(len(is_kept))
    for kind in _OFTEN_UNLABELLED:
        is_of_kind = columns[kind] > 1 / 2
        if not (is_of_kind & is_kept).any():
            importances[is_of_kind] = _UNLABELLED
    is_plain = (columns["cuts"] <= 1) & (columns["positions"] == 0)
    is_other_fact = is_plain & (columns["follows_a_set_off_label"] > 0)
    importances[is_other_fact & (question.merits < _UNRELATED)] *= _UNLABELLED
    assert question.overlaps is not None
    for is_right in question.overlaps.T >= KEPT:
        importances[is_right] = 2 * min(1, 2 / max(is_right.sum(), 1))
    return importances * _site_weight(question)


def fit_confidence(answers: Sequence[Answer]) -> Ranker:
    known = features.FEATURES.signs | TRAITS.signs
    signs = {name: known[name] for name in _CONFIDENCE_FEATURES} | dict.fromkeys(STANDING, 1)
    choices = [_yes_or_no(a.standing, a.merit >= RIGHT, _site_weight(a.question)) for a in answers]
    return fit(choices, signs, (), penalty=4)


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
        merits = np.append(q.merits, _WORTH_OF_NONE)
        acceptable = np.exp((merits - merits.max()) / _TOLERANCE)
        importance = _site_weight(q) / draws[q.domain, q.site, q.given, q.subject] ** 0.5
        yield Choice(q.measured, acceptable[:-1], acceptable[-1], importance)
        if (
            ranker == "columns"
            and q.given not in _TYPED
            and 0 < (wrong := q.merits < _UNRELATED).sum() < len(wrong)
        ):
            yield Choice(among(q.measured, wrong), np.zeros(wrong.sum()), 1, _IMAGINED * importance)


def among(measured: Measured, kept: NDArray[np.bool_]) -> Measured:
    """Some of the rivals, as they would have been measured alone."""
    matrix, signs = measured.matrix[kept], features.FEATURES.signs | TRAITS.signs
    for at, name in enumerate(measured.names):
        if name.endswith(AGAINST_BEST):
            matrix[:, at] -= matrix[:, at].min() if signs[name] < 0 else matrix[:, at].max()
    return Measured(measured.names, matrix)


def _yes_or_no(measured: Measured, is_right: bool, importance: float) -> Choice:
    return Choice(measured, np.array([float(is_right)]), float(not is_right), importance)


def _site_weight(question: Question) -> float:
    return _GENERATED if question.is_generated else 1
