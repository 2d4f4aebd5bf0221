"""Accuracy on a quick part of the labelled corpus, which must not fall unnoticed.

CORPUS names the corpus's folder, with its pages packed or not.
"""

import os
from pathlib import Path
from statistics import mean

import pytest

from benchmarks.experiments import Experiment
from redundancy_spiders.learning.evaluation.datasets import find_sites

pytestmark = pytest.mark.corpus

SCORED_RECORDS = 100
# What is given, the method, the sites, and the least mean F1.
# Floors of `auto` and `deepel` leave room for another fit of the weights.
FLOORS = [
    ("sheet", "auto", "courts meetings news", 0.8),
    ("table", "auto", "movies/swde-imdb movies/swde-yahoo swde-nbaplayer", 0.97),
    ("table", "auto", "forge/devpi forge/gitea cameras/beachaudio", 0.97),
    ("examples", "auto", "forge/googlecode forge/opam books/openlibrary swde-auto", 0.96),
    ("builtin", "auto", "forge/rudix forge/devpi movies/swde-imdb movies/swde-yahoo", 0.94),
    ("table", "aerd", "forge/simple-repository-browser", 0.76),
    ("table", "findattrpos", "forge/devpi swde-nbaplayer", 0.5),
    ("identifiers", "weir", "swde-nbaplayer", 0.73),
    ("identifiers", "weir", "forge/devpi forge/gitea forge/simple-repository-browser", 0.9),
    ("listings", "deepel", "cars", 0.92),
    ("listings", "auto", "books/alibris-results books/fnac-es-results books/powells-results", 0.95),
]


@pytest.fixture(scope="module")
def corpus():
    folder = os.environ.get("CORPUS")
    if not folder:
        pytest.skip("no accuracy floors are checked: set CORPUS to the labelled corpus's folder")
    if not Path(folder).is_dir():
        pytest.skip(f"no accuracy floors are checked: there is no corpus at {folder}")
    return Path(folder)


@pytest.mark.parametrize(("given", "method", "folders", "floor"), FLOORS)
def test_mean_f1_stays_above_its_floor(corpus, given, method, folders, floor):
    sites = find_sites(*(corpus / folder for folder in folders.split()))
    experiment = Experiment("floor", given, (method,), most_records=SCORED_RECORDS)
    scores = {
        f"{result.site} {name}": score.f1
        for part in experiment.parts(sites)
        for result in part.run()
        for name, score in result.scores.attributes.items()
    }
    f1 = mean(scores.values())
    print(f"{given}, {method}: mean F1 {f1:.3f}, floor {floor}")
    assert f1 >= floor, {name: round(score, 2) for name, score in scores.items() if score < floor}
