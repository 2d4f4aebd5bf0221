"""Fitting decision trees by gradient boosting, with LightGBM."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import lightgbm

from redundancy_spiders.learning.learner.measuring import Matrix, Measured
from redundancy_spiders.learning.learner.ranker import Forest


class Growth(NamedTuple):
    trees: int
    leaves: int
    rate: float = 0.06
    least_weight: float = 1
    """Of the rows in a leaf, by the curvature of the loss."""
    share_of_features: float = 0.25


def fit_probabilities(
    measured: Measured, rightness: Matrix, importance: Matrix, signs: Mapping[str, int], how: Growth
) -> Forest:
    """For rows that are each right or wrong by themselves, or partly right."""
    rows = lightgbm.Dataset(measured.matrix, rightness, weight=importance)
    return _grown(rows, measured.names, signs, how)


def _grown(
    rows: lightgbm.Dataset, names: Sequence[str], signs: Mapping[str, int], how: Growth
) -> Forest:
    settings = {
        "objective": "cross_entropy",
        "num_leaves": how.leaves,
        "learning_rate": how.rate,
        "min_sum_hessian_in_leaf": how.least_weight,
        "feature_fraction": how.share_of_features,
        "monotone_constraints": [signs.get(name, 0) for name in names],
        "min_data_in_leaf": 10,
        "lambda_l2": 3,
        "max_bin": 31,
        "extra_trees": True,  # Random thresholds keep it from learning single sites.
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    trees = lightgbm.train(settings, rows, how.trees).dump_model()["tree_info"]
    used: dict[str, int] = {}
    splits: list[tuple[int, float, int, int]] = []
    leaves: list[float] = []

    def added(node: Mapping[str, Any]) -> int:
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"], 4))
            return ~(len(leaves) - 1)
        feature = used.setdefault(names[node["split_feature"]], len(used))
        children = added(node["left_child"]), added(node["right_child"])
        splits.append((feature, float(f"{node['threshold']:.7g}"), *children))
        return len(splits) - 1

    roots = tuple(added(tree["tree_structure"]) for tree in trees)
    return Forest(tuple(used), roots, tuple(splits), tuple(leaves))
