import subprocess
import sys

import pytest

import redundancy_spiders
from redundancy_spiders import UserError, extract, load_wrapper, save_wrapper, train
from tests.support.runner import ROOT
from tests.training.library import HOST, book, classic, path_of, site, write_seeds

PAGES = [classic(book(number)) for number in range(12)]
SEEDS = [book(number) for number in range(3)]


def values_of(items):
    return [{name: item[name] for name in book(0)} for item in items]


def test_the_public_names():
    public = ["UserError", "Wrapper", "extract", "load_wrapper", "save_wrapper", "train"]
    assert redundancy_spiders.__all__ == public


def test_html_strings_and_three_records_give_a_wrapper_for_other_pages(tmp_path):
    save_wrapper(train("library", PAGES, seeds=SEEDS, site="town"), tmp_path / "town.json")
    items = extract(load_wrapper(tmp_path / "town.json"), classic(book(99)), "http://a.test/99")
    assert items == [{"url": "http://a.test/99", "site": "town", **book(99)}]


def test_the_order_of_the_pages_makes_no_difference():
    assert train("library", PAGES, seeds=SEEDS) == train("library", PAGES[::-1], seeds=SEEDS)


def test_pages_by_url_may_hold_lists_and_logins_which_then_give_no_item(tmp_path):
    pages = {HOST + path: html for path, html in site(range(12)).items()}
    rows = [book(number) | {"url": HOST + path_of(number)} for number in range(3)]
    wrapper = train("library", pages, seeds=write_seeds(tmp_path / "seeds.csv", rows))
    assert values_of(extract(wrapper, pages[HOST + path_of(7)])) == [book(7)]
    assert extract(wrapper, pages[f"{HOST}/"]) == extract(wrapper, pages[f"{HOST}/login"]) == []


def test_records_may_hold_numbers_and_gaps_as_a_data_frame_gives_them():
    seeds = [each | {"year": int(each["year"])} for each in SEEDS]
    seeds[0]["publisher"] = float("nan")
    wrapper = train("library", PAGES, seeds=seeds)
    assert values_of(extract(wrapper, classic(book(50)))) == [book(50)]


def test_text_is_not_decoded_again_and_bytes_are_decoded():
    def page(number):
        html = classic(book(number) | {"author": f"Zoë {book(number)['author']}"})
        return html.replace("<head>", '<head><meta charset="latin-1">')

    seeds = [each | {"author": f"Zoë {each['author']}"} for each in SEEDS]
    wrapper = train("library", map(page, range(12)), seeds=seeds)
    assert all(record["author"].startswith("Zoë") for record in wrapper.baseline.records)
    assert extract(wrapper, page(40).encode("latin-1"))[0]["author"].startswith("Zoë ")


@pytest.mark.parametrize(
    ("domain", "pages", "options", "cause"),
    [
        ("books", PAGES[0], {}, "one text"),
        ("books", [], {}, "no pages"),
        ("books", [None], {}, "NoneType"),
        ("library", PAGES, {}, "library is no domain"),
        ("library", PAGES, {"seeds": ["Alien"]}, "record 1 is no object"),
        ("books", PAGES, {"method": "magic"}, "no method called 'magic'"),
        ("books", PAGES, {"method": "weir"}, "2 or more"),
    ],
)
def test_bad_input_names_its_cause(domain, pages, options, cause):
    with pytest.raises(UserError, match=cause):
        train(domain, pages, **options)


def test_the_library_does_not_import_scrapy():
    program = (
        "import sys, redundancy_spiders as spiders\n"
        f"spiders.train('library', {PAGES!r}, seeds={SEEDS!r})\n"
        "sys.exit('scrapy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0
