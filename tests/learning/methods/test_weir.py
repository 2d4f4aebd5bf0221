from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Learned, Sample
from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.sites.sources import locate
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from seeds.demo.sites import FILMS
from tests.learning.methods.sites import UNSEEN, column, pages_of, printed, true
from tests.learning.training.library import book, classic, frame, modern
from tests.support.runner import ROOT


def names_of(numbers):
    records = tuple(Record({"title": (book(n)["title"],)}, from_seeds=True) for n in numbers)
    return Domain("things", {"title": Attribute("title", identifies=True)}, records)


def learn(sites, known=range(5), method="weir"):
    samples = [Sample(name, pages_of(*site, name)) for name, site in sites.items()]
    return method_named(method).learn(samples, names_of(known))


def with_rows(rows):
    def design(number):
        values = book(number)
        cells = "".join(f"<tr><th>{k}</th><td>{v}</td></tr>" for k, v in rows(number).items())
        heading = f"<h1>{values['title']}</h1><p><i>({values['year']})</i></p>"
        return frame(values["title"], f"{heading}<table>{cells}</table>")

    return design


def test_attributes_are_discovered_and_named_alike_on_every_site():
    def shop(number):
        return modern(book(number)).replace("| Library", "| Shop")

    sites = {"a": (printed(classic), range(20)), "b": (shop, range(20))}
    for method in ("weir", "auto"):
        for name, outcome in learn(sites, method=method).items():
            assert outcome.wrapper.attributes.keys() == {"title", "author", "publisher", "year"}
            assert column(outcome, sites[name][0], "author") == true("author")


def test_names_spread_to_a_site_that_has_none_of_the_seeds():
    sites = {"a": (printed(classic), range(25)), "b": (printed(modern), range(10, 35))}
    assert column(learn(sites)["b"], printed(modern), "title") == true("title")


def test_a_side_box_about_other_films_identifies_no_page_and_a_year_is_cut_from_a_runtime():
    mirrors = {
        name: locate(str(ROOT / "seeds/mirrors" / name)) for name in ("cinedex", "reelguide")
    }
    directors = {(film["title"], int(film["year"])): film["director"] for film in FILMS}
    for trained in train_archives(mirrors, load_domain("movies"), "weir").values():
        for page, [item] in trained.items.items():
            assert item["title"] in page.root.findtext(".//title")
            assert item["director"] == directors[item["title"], item["year"]]


def test_quantities_agree_across_units_and_lose_their_brackets():
    metric = with_rows(lambda n: {"Weight:": f"{300 + 37 * n} g", "Length:": f"{61 + 7 * n} min"})
    other = with_rows(
        lambda n: {
            "Length:": "{}h {}min".format(*divmod(61 + 7 * n, 60)),
            "Weight:": f"{(300 + 37 * n) / 453.592:.2f} lb",
        }
    )
    outcome = learn({"a": (metric, range(20)), "b": (other, range(20))})["a"]
    assert column(outcome, metric, "weight") == [f"{300 + 37 * n} g" for n in UNSEEN]
    assert column(outcome, metric, "length") == [f"{61 + 7 * n} min" for n in UNSEEN]
    assert column(outcome, metric, "year") == true("year")


def test_a_sentence_with_commas_is_no_list():
    def blurb(number):
        return f"A long tale about {book(number)['author']}, told with care by someone else"

    design = with_rows(lambda n: {"Blurb:": blurb(n)})
    outcome = learn({"a": (design, range(20)), "b": (design, range(20))})["a"]
    assert column(outcome, design, "blurb") == list(map(blurb, UNSEEN))


def test_one_site_is_not_enough():
    assert "2 or more and was given 1" in learn({"a": (printed(classic), range(20))})["a"].reason


def test_sites_with_little_in_common_are_told_the_counts():
    sites = {"a": (printed(classic), range(20)), "b": (printed(modern), range(17, 37))}
    assert "of its 20 entities, this one shares 3 with b" in learn(sites)["a"].reason
    assert isinstance(learn(sites, method="auto")["a"], Learned)


def test_a_rule_that_fits_only_the_pages_of_shared_entities_loses():
    def quoting(number):
        title = book(number)["title"]
        box = f"<p>Quotations from: <i>{title}</i></p>" if number < 10 else ""
        return frame("Catalogue", f"<div id='top'><h1>{title}</h1></div>{box}")

    sites = {"a": (quoting, range(20)), "b": (printed(classic), range(10))}
    assert column(learn(sites)["a"], quoting, "title") == true("title")


def test_a_whole_text_wins_where_it_agrees_as_well_as_its_piece():
    def subject(number):
        return f"Fiction :: {book(number)['author']}"

    def inline(number):
        title = book(number)["title"]
        return frame(title, f"<h1>{title}</h1><ul><li>Subject :: {subject(number)}</li></ul>")

    def unlabelled(number):
        title = book(number)["title"]
        return frame(title, f"<h1>{title}</h1><ul><li>{subject(number)}</li></ul>")

    outcome = learn({"a": (inline, range(20)), "b": (unlabelled, range(20))})["b"]
    assert column(outcome, unlabelled, "subject") == list(map(subject, UNSEEN))
