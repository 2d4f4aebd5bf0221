import json
import shutil
import tarfile
from pathlib import Path
from statistics import mean

import pytest

from benchmarks.damage import DAMAGES, Seeds, damaged
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.running import learner_for, run_trial
from redundancy_spiders.learning.evaluation.scoring import Score, score_items
from redundancy_spiders.learning.evaluation.trials import PAGE, plan
from redundancy_spiders.learning.evaluation.truth import TrueRecord, Truth


def test_swde_is_read_as_it_is_published(swde):
    north, south = find_sites(swde)
    assert (north.domain, north.name, south.name) == ("boat", "north", "south")
    first, second, *others = north.truth.records
    assert (first.page, first.as_row()) == ("0000.htm", {"title": ("Silent Harbour & Sons",)})
    assert second.as_row()["maker"] == ("Bruno Keller", "Zoë Hart")
    assert len(others) == 22
    assert [site.name for site in find_sites(swde / "boat/boat-south(2000)")] == ["south"]


def test_a_folder_that_is_no_data_set_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no labelled site"):
        find_sites(tmp_path)


def test_without_a_table_a_site_gets_only_the_other_sites_records(corpus, tmp_path):
    shutil.copytree(corpus, tmp_path / "data", ignore=shutil.ignore_patterns("seeds.csv"))
    north, south = plan("table", find_sites(tmp_path / "data"))
    only_in_south = ("=Someone [bold]Else",)
    assert north.seeds[-1]["maker"] == only_in_south != south.seeds[-1]["maker"]
    with pytest.raises(UserError, match="no second site"):
        plan("table", find_sites(tmp_path / "data/boats/north"))


def test_pages_that_training_is_given_are_not_scored(swde):
    sites = find_sites(swde)
    examples, [paper] = plan("examples", sites)[0], plan("paper", sites)
    for given, trial, count in [
        ({row[PAGE][0] for row in examples.seeds}, examples, 3),
        (set(paper.training_pages["north"]), paper, 12),
    ]:
        scored = {record.page for record in trial.sites[0].truth.records}
        assert (len(given), len(scored), given & scored) == (count, 24 - count, set())


def test_identifiers_are_ten_names(swde):
    [trial] = plan("identifiers", find_sites(swde))
    assert [list(row) for row in trial.seeds] == [["title"]] * 10


def test_columns_are_the_scored_names_and_blind_is_nothing(swde):
    [named, _], [blind, _] = plan("columns", find_sites(swde)), plan("blind", find_sites(swde))
    assert (named.columns, named.seeds, named.is_blind) == ("title,maker:list", None, False)
    assert (blind.columns, blind.seeds, blind.is_blind) == ("", None, True)


def test_typed_rows_are_not_scored_and_discovered_columns_are_paired_by_their_values():
    records = [TrueRecord("a.html", {"name": [(f"N{n}",)], "link": [(f"/{n}",)]}) for n in range(6)]
    [trial] = plan("rows", [LabelledSite("boats", "list", Path(), Truth(records))])
    assert trial.seeds == [{"name": (f"N{n}",)} for n in range(3)]
    items = [{"url": "a.html", "x": "-", "y": name} for name in ("N5", "N4", "N0", "N1", "N2")]
    scores = score_items(items, trial.sites[0].truth, discovered=True)
    assert (scores.attributes["name"], scores.columns) == (Score(right=2, given=2, true=3), 2)


def test_a_data_set_may_say_which_sites_suit_which_input(corpus, tmp_path):
    shutil.copytree(corpus, tmp_path / "data")
    (tmp_path / "data/settings.json").write_text(json.dumps({"examples": {"boats": ["south"]}}))
    sites = find_sites(tmp_path / "data/boats")
    assert [trial.sites[0].name for trial in plan("examples", sites)] == ["south"]
    with pytest.raises(UserError, match="Try examples"):
        plan("table", sites)


@pytest.mark.parametrize("given", ["table", "examples", "columns", "blind", "paper"])
def test_a_method_is_trained_and_scored_on_swde(given, swde):
    results = run_trial(plan(given, find_sites(swde))[0], {"auto": learner_for("auto")})
    assert results[0].scores.attributes["title"].f1 == 1
    assert results[0].scores.attributes["maker"].f1 > 0.9


def test_packed_pages_are_unpacked(corpus, tmp_path):
    site = shutil.copytree(corpus, tmp_path / "data") / "boats/north"
    with tarfile.open(site / "pages.tar.xz", "w:xz") as packed:
        packed.add(site / "pages", "pages")
    shutil.rmtree(site / "pages")
    [result] = run_trial(plan("table", find_sites(site))[0], {"auto": learner_for("auto")})
    assert mean(score.f1 for score in result.scores.attributes.values()) == 1


def test_a_site_of_an_apis_replies_is_trained_and_scored(tmp_path):
    boats = [{"name": f"Boat {name}", "berth": f"Pier {name * 2}"} for name in "ABCDEF"]
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/1.json").write_text(json.dumps({"boats": boats}))
    lines = ({"page": "1.json", "values": {k: [v] for k, v in boat.items()}} for boat in boats)
    (tmp_path / "truth.jsonl").write_text("\n".join(map(json.dumps, lines)))
    [result] = run_trial(plan("sheet", find_sites(tmp_path))[0], {"auto": learner_for("auto")})
    assert result.scores.attributes == {"name": Score(6, 6, 6), "berth": Score(6, 6, 6)}


def test_a_crash_counts_as_a_miss(corpus):
    learners = {"early": lambda trial: 1 / 0, "late": lambda trial: {"north": lambda *page: 1 / 0}}
    for result in run_trial(plan("table", find_sites(corpus / "boats/north"))[0], learners):
        assert result.scores.attributes["title"] == Score(0, 0, 24)
        assert "ZeroDivisionError" in result.failure


@pytest.mark.parametrize("kind", DAMAGES)
def test_damage_changes_a_table_the_same_way_each_time(kind):
    rows = [{"name": (f"The Boat {n}",), "price": (f"${n},500.00",)} for n in range(1, 30)]
    seeds = Seeds(["name", "price"], rows)
    assert damaged(seeds, kind) == damaged(seeds, kind)
    assert damaged(seeds, kind).rows != rows
