"""Fitting a logistic model to choices among rivals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from redundancy_spiders.learning.learner.measuring import Matrix, Measured
from redundancy_spiders.learning.learner.ranker import ALWAYS, Ranker

_ITERATIONS = 150
_DECIMALS = 3


class Choice(NamedTuple):
    """Some rivals, how acceptable each is from 0 to 1, and how acceptable it is to choose none."""

    measured: Measured
    acceptable: Matrix
    none: float
    importance: float


def fit_each(
    measured: Measured,
    is_right: Matrix,
    importance: Matrix,
    signs: Mapping[str, int],
    penalty: float,
) -> Ranker:
    """For rows that are each right or wrong by themselves."""
    choices = [
        Choice(Measured(measured.names, row[None, :]), np.array([right]), 1 - right, weight)
        for row, right, weight in zip(
            measured.matrix, is_right.astype(float), importance, strict=True
        )
    ]
    return fit(choices, signs, (), penalty)


def fit(
    choices: Sequence[Choice], signs: Mapping[str, int], situations: Sequence[str], penalty: float
) -> Ranker:
    """The weights under which an acceptable answer is likeliest, with an L2 penalty.

    The chances of the rivals and of none are a softmax, so with one rival this is plain logistic
    regression. Each weight keeps to its feature's sign, and so the same holds for their sums.
    """
    names = list(signs)
    order = [choices[0].measured.names.index(name) for name in names]
    raw = np.vstack([choice.measured.matrix[:, order] for choice in choices])
    mean, spread = raw.mean(axis=0), np.maximum(raw.std(axis=0), 0.1)
    ones = np.ones((len(raw), 1))
    features = np.hstack([(raw - mean) / spread, ones]).astype(np.float32)
    gates = np.hstack([ones, raw[:, [names.index(name) for name in situations]]]).astype(np.float32)
    sizes = [len(choice.acceptable) for choice in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    acceptable = np.concatenate([choice.acceptable for choice in choices])
    none, importance = np.array([(choice.none, choice.importance) for choice in choices]).T
    shape = features.shape[1], gates.shape[1]
    # A situation's own weights are held nearer to zero than those that all share.
    penalties = penalty * np.tile([1, *[2] * len(situations)], shape[0])

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        scores = ((features @ weights.reshape(shape).astype(np.float32)) * gates).sum(
            axis=1, dtype=float
        )
        top = np.maximum(np.maximum.reduceat(scores, starts), 0)
        odds, odds_of_none = np.exp(scores - top[owner]), np.exp(-top)
        total = np.add.reduceat(odds, starts) + odds_of_none
        good = np.add.reduceat(odds * acceptable, starts) + odds_of_none * none + 1e-6 * total
        slopes = (odds / total[owner] - odds * (acceptable + 1e-6) / good[owner]) * importance[
            owner
        ]
        gradient = features.T @ (gates * slopes[:, None].astype(np.float32))
        misfit = -(importance * np.log(good / total)).sum()
        return misfit + penalties @ weights**2 / 2, gradient.ravel() + penalties * weights

    limits = {1: (0, None), -1: (None, 0), 0: (None, None)}
    bounds = [limits[sign] for sign in (*signs.values(), 0) for _ in range(shape[1])]
    start = np.zeros(len(bounds))
    found = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": _ITERATIONS})
    weights = {}
    for situation, column in zip((ALWAYS, *situations), found.x.reshape(shape).T, strict=True):
        slopes = column[:-1] / spread
        named = zip((ALWAYS, *names), (column[-1] - slopes @ mean, *slopes), strict=True)
        weights[situation] = {
            name: w for name, each in named if (w := round(float(each), _DECIMALS))
        }
    return Ranker(weights)
