import csv

import pytest

from redundancy_spiders import errors
from redundancy_spiders.learning.evaluation.comparison import MethodComparison
from redundancy_spiders.learning.evaluation.output import save_methods
from redundancy_spiders.learning.evaluation.running import Result
from redundancy_spiders.learning.evaluation.scoring import Score, SiteScores
from tests.support.runner import run_scrapy


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def compared(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    methods = ["--method", "auto", "--method", "findattrpos"]
    done = run_scrapy("evaluate", corpus, *methods, "--wrong", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout, folder / "output/evaluation"


def test_each_site_method_and_attribute_is_scored(compared):
    _, folder = compared
    right = {
        (r["site"], r["method"], r["attribute"]): r["right"]
        for r in rows_of(folder / "attributes.csv")
    }
    assert len(right) == 8
    assert (right["north", "auto", "maker"], right["south", "auto", "maker"]) == ("24", "23")
    assert float(rows_of(folder / "means.csv")[0]["f1"]) == pytest.approx(95 / 96, abs=1e-4)
    assert all(float(row["seconds"]) > 0 for row in rows_of(folder / "sites.csv"))


def test_methods_are_tested_against_each_other_and_drawn(compared):
    printed, folder = compared
    measures = [row["measure"] for row in rows_of(folder / "wilcoxon.csv")]
    assert measures == ["precision", "recall", "f1", "seconds"]
    assert "Wilcoxon" in printed
    assert all((folder / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in measures)


def test_wrong_values_are_shown_as_text(compared):
    printed, folder = compared
    assert "=Someone [bold]Else" in printed
    assert {row["missed"] for row in rows_of(folder / "wrong.csv")} == {"'=Someone [bold]Else"}


def test_a_feed_is_scored_against_its_truth(corpus, scrapy, tmp_path):
    (tmp_path / "feed.csv").write_text("url,title\nfile:///0000.html,Silent Harbour & Sons\n")
    truth = corpus / "boats/north/truth.jsonl"
    done = scrapy("evaluate", "feed.csv", truth, "--attributes", "title")
    assert "Mean: precision 1.000, recall 0.042, F1 0.080." in done.stdout
    assert not (tmp_path / "output").exists()


def test_without_matplotlib_the_tables_are_written_and_the_extra_is_named(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    scores = SiteScores({"title": Score(1, 1, 1)}, Score(1, 1, 1), [])
    save_methods(MethodComparison([Result("auto", "films", "north", scores)]), tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv"}
    assert "redundancy-spiders[charts]" in capsys.readouterr().err
