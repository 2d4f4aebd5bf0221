"""The examples of Serafini (2015), chapter 3, on pages of our own."""

import pytest

from redundancy_spiders.learning.methods.aerd import candidate_paths
from redundancy_spiders.learning.methods.findattrpos.parameters import Parameters
from redundancy_spiders.learning.methods.findattrpos.strong import align, strong_scores
from redundancy_spiders.learning.methods.findattrpos.weak import WeakSimilarity, words_of
from redundancy_spiders.pages.template import texts_by_tag_path
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.values.distance import jensen_shannon
from redundancy_spiders.values.grams import jaccard, plain_grams
from tests.learning.methods.sites import column, learn, pages_of

LANGUAGES = ["Ruby", "Java", "Perl", "Lua"]


def project(number):
    """Figure 3.2: one page shows a language on three paths, but only one path does on all."""
    language = LANGUAGES[number]
    mentions = "<h2>Ruby</h2><p><i>Ruby</i></p>" if number == 0 else "<h2>Tool</h2><p>Handy</p>"
    return f"""{mentions}<table><tr><th>Language</th><td>{language}</td></tr>
    <tr><th>Licence</th><td>MIT</td></tr></table>"""


def test_aerd_takes_the_path_with_most_pages():
    texts = {page: texts_by_tag_path(page) for page in pages_of(project, range(3))}
    paths = candidate_paths(texts, LANGUAGES.__contains__)
    assert [(path.xpath, path.support) for path in paths] == [
        ("/html/body/table/tr/td/text()", 3),
        ("/html/body/h2/text()", 1),
        ("/html/body/p/i/text()", 1),
    ]


@pytest.mark.parametrize("labels", [{"language": "Language"}, {}])
def test_aerd_keeps_only_the_values_of_that_path_under_the_label(labels):
    attribute = Attribute("language", is_list=True, values=tuple(LANGUAGES[:3]))
    outcome = learn("aerd", project, Domain("forge", {"language": attribute}), range(3), labels)
    assert column(outcome, project, "language", [3]) == [["Lua"]]


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        ("Windows XP", "Windoes XP", 4 / 8),
        ("Operating System", "Operatings System", 11 / 12),
        ("Java", "Java, PHP", 2 / 4),
    ],
)
def test_aerd_compares_unpadded_grams(one, other, score):
    assert jaccard(plain_grams(one), plain_grams(other)) == pytest.approx(score)


NAMES = ["Beijing Bites", "China Club"]
ADDRESSES = ["120 Lexington Avenue New York, NY 10016", "312 W 34th Street New York, NY 10001"]
SHOWN = [
    "120 Lexington Ave (between 28th and 29th St) New York, NY 10016",
    "312 W 34th St (between 8th and 9th Ave) New York, NY 10001",
]


def restaurant(number):
    """Quadros 3.1 and 3.2: position 4 holds a known name too, but the other restaurant's."""
    return f"""<h1>{NAMES[number]}</h1><p>{SHOWN[number]}</p>
    <p>Subway: Line {number} Station New York, NY</p><div>{NAMES[1 - number]}</div>"""


def test_strong_similarity_lifts_an_address_over_the_threshold_by_leaving_out_the_template():
    values, texts = (list(map(words_of, each)) for each in (ADDRESSES, SHOWN))
    similarity, parameters = WeakSimilarity(values), Parameters()
    weak = similarity.search(texts, parameters)
    strong = strong_scores(weak, similarity, parameters)
    for value, text in zip(values, texts, strict=True):
        assert list(weak[text]) == [value]
        assert weak[text][value] < 0.8
        assert strong[text][value] >= parameters.strong
    assert align(values[0], texts[0], parameters.word).pattern == ((1, 2), (1, 0, 2))


def test_findattrpos_takes_the_positions_that_agree_about_the_record():
    attributes = {name: Attribute(name) for name in ("name", "address")}
    records = (
        Record({"name": (n,), "address": (a,)}) for n, a in zip(NAMES, ADDRESSES, strict=True)
    )
    outcome = learn("findattrpos", restaurant, Domain("food", attributes, tuple(records)), range(2))
    assert {name: field.rules[0].xpath for name, field in outcome.wrapper.attributes.items()} == {
        "name": "/html[1]/body[1]/h1[1]/text()[1]",
        "address": "/html[1]/body[1]/p[1]/text()[1]",
    }


@pytest.mark.parametrize(
    ("one", "other", "distance"),
    [
        ("Ridley Scott", "Scott, Ridley", 0),
        ("Blade Runner", "Blade Runner (1982)", 0.191),
        ("Kevin Dunn", "Kevin Nolan", 0.5),
    ],
)
def test_weir_compares_texts_by_their_words(one, other, distance):
    assert jensen_shannon(one, other) == pytest.approx(distance, abs=0.001)
