"""Fitting the learner's weights."""

import lightgbm
import numpy as np
import pytest

from benchmarks.fitting import boosting, covers, questions
from benchmarks.fitting.__main__ import folds_of
from benchmarks.fitting.cache import Cache
from benchmarks.fitting.logistic import fit_each
from benchmarks.generated import write_cards
from redundancy_spiders.learning.evaluation.datasets import find_sites
from redundancy_spiders.learning.learner.measuring import Measured

ROWS = Measured(("help", "noise"), np.random.default_rng(0).normal(size=(400, 2)).round(2))
IS_RIGHT = ROWS.matrix[:, 0] > 0
EQUAL = np.ones(len(IS_RIGHT))


def test_a_forest_scores_as_the_library_that_grew_it(monkeypatch):
    grown, train = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *given: grown.append(train(*given)) or grown[0])
    forest = boosting.fit_probabilities(ROWS, IS_RIGHT, EQUAL, {}, boosting.Growth(30, 6))
    assert forest.probabilities(ROWS) == pytest.approx(grown[0].predict(ROWS.matrix), abs=1e-3)


def test_a_weight_keeps_to_its_sign():
    free = fit_each(ROWS, IS_RIGHT, EQUAL, {"help": 0, "noise": 0}, penalty=1)
    bound = fit_each(ROWS, IS_RIGHT, EQUAL, {"help": -1, "noise": 0}, penalty=1)
    assert np.mean((free.scores(ROWS) > 0) == IS_RIGHT) > 0.97
    assert all(weights.get("help", 0) <= 0 for weights in bound.weights.values())


def test_folds_part_whole_domains_evenly():
    domains = [*"aaaa", *"bb", *"cc", *"dddd", *"eeee", *"ffff", "generated-jobs"]
    assert sorted(map(sorted, folds_of(domains))) == [["a"], ["b", "c"], ["d"], ["e"], ["f"]]


@pytest.mark.slow
def test_a_cover_that_is_fitted_to_cached_sites_serves_others(tmp_path):
    write_cards(tmp_path / "sites", 24)
    sites, cache = find_sites(tmp_path / "sites"), Cache(tmp_path / "features")
    tables = cache.measured("tables", questions.about_tables, sites)
    written = {path: path.stat().st_mtime_ns for path in cache.folder.glob("*/*")}
    assert len(cache.measured("tables", questions.about_tables, sites)) == len(tables)
    assert written == {path: path.stat().st_mtime_ns for path in cache.folder.glob("*/*")}
    forest = covers.fit_cover(tables[4:])
    first_choices = [covers.Covered.by(forest, table).merits[:3] for table in tables[:4]]
    assert np.mean(first_choices) > 0.8
