import json

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.comparison import MethodComparison
from redundancy_spiders.learning.evaluation.feed import score_feed
from redundancy_spiders.learning.evaluation.running import Result
from redundancy_spiders.learning.evaluation.scoring import Mistake, Score, SiteScores, score_items
from redundancy_spiders.learning.evaluation.truth import read_truth


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture
def scores_of(tmp_path):
    """Scores items against true values. Both are from a.html unless they say otherwise."""

    def score(items, *records, absent="", **options):
        lines = [{"page": "a.html", **(r if "values" in r else {"values": r})} for r in records]
        (tmp_path / "absent.txt").write_text(absent)
        truth = read_truth(write_lines(tmp_path / "truth.jsonl", lines))
        return score_items(
            [{"url": "file:///pages/a.html", **item} for item in items], truth, **options
        )

    return score


@pytest.mark.parametrize(
    ("given", "true", "is_right"),
    [
        ("it’s  A\xa0Gift", "It's a gift", True),
        (": Alien", "Alien", False),
        (117, ["1h 57m", "117"], True),
        (12.5, "12.50", True),
        (117, "117 min", True),
        (117, "117 days ago", False),
        ("1.1", "1.10", False),
    ],
)
def test_spelling_counts_but_for_case_spacing_and_quotes(given, true, is_right, scores_of):
    assert scores_of([{"x": given}], {"x": [true]}).attributes == {"x": Score(is_right, 1, 1)}


def test_values_are_counted_one_by_one(scores_of):
    scores = scores_of(
        [{"genre": ["Horror", "horror", "Cult", "Space"]}],
        {"values": {"genre": ["Horror", "Sci-Fi"]}, "tolerated": {"genre": ["Cult"]}},
    )
    score = scores.attributes["genre"]
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 3, 1 / 2, 0.4))
    assert scores.mistakes == [Mistake("genre", "a.html", ["horror", "Space"], ["Sci-Fi"])]


def test_the_records_of_one_page_are_paired_by_agreement(scores_of):
    cars = [{"make": [make], "price": [price]} for make, price in ("A1", "B2", "C3")]
    items = [
        {"make": "Advert"},
        {"make": "C", "price": 3},
        {"make": "A", "price": 9},
        {"make": "D"},
    ]
    scores = scores_of(items, *cars)
    assert scores.attributes == {"make": Score(2, 4, 3), "price": Score(1, 2, 3)}
    assert scores.records == Score(2, 4, 3)


def test_a_page_without_an_item_is_missed_and_an_unlabelled_one_is_left_out(scores_of):
    items = [{"x": "A"}, {"url": "file:///pages/ba.html", "x": "B"}]
    scores = scores_of(items, {"x": ["A"]}, {"page": "b.html", "values": {"x": ["B"]}})
    assert scores.attributes == {"x": Score(1, 1, 2)}


def test_an_item_from_a_mirror_is_found_by_its_url(scores_of):
    record = {"url": "http://films.test/café", "values": {"x": ["A"]}}
    scores = scores_of([{"url": "http://films.test/caf%C3%A9", "x": "A"}], record)
    assert scores.attributes == {"x": Score(1, 1, 1)}


def test_a_rare_attribute_is_not_scored_and_an_invented_one_scores_zero(scores_of):
    records = [{"x": ["A"], "rare": ["B"]}, *[{"x": ["C"]}] * 5]
    scores = scores_of([{"x": "A", "rating": "R"}], *records, absent="rating year")
    assert scores.attributes == {"x": Score(1, 1, 6), "rating": Score(0, 1, 0)}


def test_a_discovered_column_is_scored_as_the_attribute_that_it_fits(scores_of):
    scores = scores_of([{"a": "1979", "b": "Alien"}], {"title": ["Alien"]}, discovered=True)
    assert (scores.attributes, scores.records) == ({"title": Score(1, 1, 1)}, Score(1, 1, 1))


def test_a_csv_feed_is_scored_against_a_spreadsheet(tmp_path):
    (tmp_path / "feed.csv").write_text("url,site,genre\nhttp://films.test/a,films,Horror|Cult\n")
    (tmp_path / "truth.csv").write_text("URL;Genre\nhttp://films.test/a;Horror\n")
    scores = score_feed(tmp_path / "feed.csv", tmp_path / "truth.csv")
    assert scores.attributes == {"genre": Score(1, 2, 1)}


@pytest.mark.parametrize(
    ("name", "truth", "cause"),
    [
        ("truth.csv", "title,year\nAlien,1979\n", "Add a column called url"),
        ("truth.csv", "page,title\nb.html,Alien\n", "No item of .* is from a page"),
        ("truth.jsonl", '{"page": "a.html", "values": {}}\n{"values": 3}', "line 2"),
        ("truth.jsonl", '{"page": "a.html", "values": {}}', "holds no true value"),
    ],
)
def test_a_truth_that_cannot_be_used_is_refused(name, truth, cause, tmp_path):
    feed = write_lines(tmp_path / "feed.jsonl", [{"url": "file:///a.html", "title": "Alien"}])
    (tmp_path / name).write_text(truth)
    with pytest.raises(UserError, match=cause):
        score_feed(feed, tmp_path / name)


def test_means_are_over_attributes_and_the_test_is_paired():
    def result(method, site, rights):
        scores = {f"a{n}": Score(right, 10, 10) for n, right in enumerate(rights)}
        return Result(method, "films", site, SiteScores(scores, Score(1, 1, 1), []))

    comparison = MethodComparison(
        [
            result("new", "north", [2, 4, 6, 8, 10]),
            result("old", "north", [1, 2, 3, 4, 5]),
            result("new", "south", [9]),
            result("old", "south", [3]),
        ]
    )
    assert list(comparison.means["f1"]) == pytest.approx([3.9 / 6, 1.8 / 6])
    tests = comparison.tests.set_index("measure")
    # Six differences of one sign, out of 2 ** 6 equally likely patterns, on either side.
    assert tuple(tests.loc["f1", ["pairs", "p", "significant"]]) == (6, 2 / 64, True)
    assert tests.loc["seconds", "p"] == 1
