from dataclasses import replace

import pytest

from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Record
from redundancy_spiders.wrappers.engine import extract
from tests.learning.training.library import (
    HOST,
    Stored,
    book,
    classic,
    domain,
    frame,
    modern,
    path_of,
    reviews,
    site,
)

KNOWN = domain(seeds=range(0, 12, 2))


def trained_on(pages, known=KNOWN):
    return train_archives({"a": Stored(pages)}, known)["a"].wrapper


def fruitful(wrapper, pages):
    return {path for path, html in pages.items() if extract(wrapper, Page.parse(HOST + path, html))}


def books(numbers):
    return set(map(path_of, numbers))


@pytest.mark.parametrize("design", [classic, modern])
def test_a_wrapper_that_saw_only_detail_pages_refuses_the_rest_of_the_site(design):
    wrapper = trained_on({path_of(n): design(book(n)) for n in range(10)})
    whole = site(range(30), design) | {"/reviews": reviews(book(1))}
    assert fruitful(wrapper, whole) == books(range(30))


def test_a_page_sparser_than_any_in_the_sample_passes():
    wrapper = trained_on(site(range(10)))
    sparse = {"title": "Untitled", "year": "1950"}
    (item,) = extract(wrapper, Page.parse(HOST, classic(sparse)))
    assert (item["title"], item["author"], item["year"]) == ("Untitled", None, 1950)


@pytest.mark.parametrize("lacking", ["author", "year"])
def test_a_page_that_lacks_an_attribute_which_every_sampled_page_has_passes(lacking):
    def plain(entry):
        facts = (f'<p class="{n}">{entry[n]}</p>' for n in ("author", "year") if n in entry)
        return frame(entry["title"], f"<h1>{entry['title']}</h1>{''.join(facts)}")

    wrapper = trained_on({path_of(n): plain(book(n)) for n in range(10)})
    sparse = {name: value for name, value in book(20).items() if name != lacking}
    (item,) = extract(wrapper, Page.parse(HOST, plain(sparse)))
    assert (item["title"], item[lacking]) == (sparse["title"], None)
    assert extract(wrapper, Page.parse(HOST, frame("About", "<h1>About</h1><p>Us.</p>"))) == []


def test_rows_under_other_headings_are_no_records():
    def table(headings, rows):
        lines = ["".join(f"<td>{cell}</td>" for cell in row) for row in rows]
        head = "".join(f"<th>{each}</th>" for each in headings)
        return frame("List", f"<table><tr>{head}</tr><tr>{'</tr><tr>'.join(lines)}</tr></table>")

    def results(start):
        names = ("title", "author", "year")
        rows = ([book(n)[name] for name in names] for n in range(start, start + 10))
        return table(map(str.title, names), rows)

    wrapper = trained_on({f"/list/{n}": results(n) for n in (0, 10)}, domain(seeds=range(0, 20, 2)))
    hours = table(
        ["Day", "ReviewState", "Opens"], [["Monday", "North", "1000"], ["Friday", "East", "1930"]]
    )
    assert len(extract(wrapper, Page.parse(HOST, results(20)))) == 10
    assert wrapper.records.nodes(Page.parse(HOST, hours))
    assert extract(wrapper, Page.parse(HOST, hours)) == []


def test_both_designs_pass_and_nothing_else_does():
    pages = site(range(12)) | {path_of(n): modern(book(n)) for n in range(7, 12)}
    assert fruitful(trained_on(pages), pages) == books(range(12))


def test_pages_without_classes_or_ids_are_told_apart():
    pages = {
        path: html.replace(' class="facts"', "").replace(' id="content"', "")
        for path, html in site(range(10)).items()
    }
    assert fruitful(trained_on(pages), pages) == books(range(10))


def test_quotes_in_a_label_do_not_break_a_marker():
    pages = {p: html.replace("Author:", 'L\'"auteur"') for p, html in site(range(10)).items()}
    wrapper = trained_on(pages)
    assert any("auteur" in marker for marker in wrapper.pages.markers)
    assert fruitful(wrapper, pages) == books(range(10))


def test_the_dates_that_can_be_read_one_way_settle_the_others():
    days = {number: f"{5 + 3 * number:02}/03/2020" for number in range(8)}
    pages = {path_of(n): classic(book(n) | {"added": day}) for n, day in days.items()}
    added = Attribute("added", "date", labels=("Added",))
    records = [
        Record({"title": (book(n)["title"],), "added": (f"2020-03-{5 + 3 * n}",)}, None, True)
        for n in (4, 5, 6)
    ]
    attributes = {"title": KNOWN.attributes["title"], "added": added}
    wrapper = trained_on(pages, replace(KNOWN, attributes=attributes, records=tuple(records)))
    (item,) = extract(wrapper, Page.parse(HOST, pages[path_of(0)]))
    assert item["added"] == "2020-03-05"


def test_a_site_of_result_pages_alone_gives_a_record_for_each_row():
    def results(start):
        cards = "".join(
            f'<li class="card"><a href="{path_of(n)}">{book(n)["title"]}</a>'
            f'<span class="by">{book(n)["author"]}</span><i>{book(n)["year"]}</i></li>'
            for n in range(start, start + 10)
        )
        return frame("Search", f"<h1>Results</h1><ul>{cards}</ul>")

    pages = site([]) | {f"/search?from={start}": results(start) for start in (0, 10)}
    wrapper = trained_on(pages, domain(seeds=range(0, 20, 2)))
    items = extract(wrapper, Page.parse(HOST, results(20)))
    assert [item["title"] for item in items] == [book(n)["title"] for n in range(20, 30)]


def test_the_wrapper_remembers_its_urls_fill_rates_and_records():
    pages = site(range(10)) | {path_of(9): classic({"title": "Untitled", "year": "1950"})}
    wrapper = trained_on(pages)
    assert wrapper.source.url_shapes == ("/book/*",)
    # Nine of all ten pages, but only four of the five that chance chose.
    assert wrapper.baseline.attributes["author"].fill_rate == 0.8
    assert book(3) | {"url": HOST + path_of(3)} in wrapper.baseline.records
