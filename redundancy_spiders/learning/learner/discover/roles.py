"""The role of a column, such as title, price or author, by its values and its place."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from redundancy_spiders.learning.learner.discover.measure import measure
from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.knowledge.terms import time_units
from redundancy_spiders.learning.learner.measuring import AGAINST_BEST, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.ranker import shipped_weights
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.tables.domains.lexicon import forms, terms

_SHAPES = {
    "currency_sign": r"[$€£¥₹₽₩]",
    "range": r"\d\S* ?[-–] ?\D{0,3}\d",
    "percentage": r"\d ?%",
    "two_numbers_of_a_day": r"\b\d\d?[/.]\d\d?\b",
    "score": r"^(?:[0-5](?:[.,]\d\d?)?|\d[.,]\d)$",
    "whole_number": r"^\(?\d[\d,. ]*\)?$",
    "comma": r"\w, \w",
    "ellipsis": r"(?:\.\.\.|…)\W?$",
    "full_stop": r"\w[.!?。]$",
    "small_start": r"^[a-z]",
    "capitals": r"^[^a-z]*[A-Z]{3}[^a-z]*$",
    "one_word_with_digits": r"^[A-Za-z_]+\d+$",
    "postal_code": r"\b\d{4,5}\b ?[A-Z]|\b[A-Z]{2},? \d{4,5}\b",
}
_VALUES_READ = 12


def role_chances(candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    rows = role_features(measure(candidates), [each.flat for each in candidates])
    chances = {role: model.probabilities(rows) for role, model in shipped_weights().roles.items()}
    return [{role: float(chances[role][at]) for role in chances} for at in range(len(candidates))]


def role_features(measured: Measured, values: Sequence[Sequence[str]]) -> Measured:
    """The chosen columns are no rivals, so nothing is measured against the best of them."""
    place = measured.only([name for name in measured.names if not name.endswith(AGAINST_BEST)])
    names = tuple(_of_values(["-"]))
    rows = np.array([list(_of_values(each).values()) for each in values]).reshape(-1, len(names))
    return place.beside(Measured(names, rows))


def _of_values(values: Sequence[str]) -> dict[str, float]:
    values = spread(values, _VALUES_READ)
    openings = [value[: PARAMETERS.longest_label] for value in values]
    words = [set(re.findall(r"[^\W\d]+", each)) for each in openings]
    telling = {term.name: term.words for term in terms() if term.words}
    return {
        "log_of_words": math.log1p(mean(len(value.split()) for value in values)),
        "holds_a_time_unit": mean(not time_units().isdisjoint(each) for each in words),
        **{f"holds_{n}": mean(bool(re.search(p, v)) for v in values) for n, p in _SHAPES.items()},
        **{
            f"is_{n}_in_form": mean(bool(p.fullmatch(v)) for v in values)
            for n, p in forms().items()
        },
        **{
            f"has_{n}_words": mean(not w.isdisjoint(own) for w in words)
            for n, own in telling.items()
        },
        **{
            f"holds_{kind}": mean(bool(readings_in(kind, each)) for each in openings)
            for kind in ("money", "date", "year", "duration")
        },
    }
