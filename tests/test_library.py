import asyncio
import subprocess
import sys

import pandas as pd
import pytest

import redundancy_spiders
from redundancy_spiders import UserError, extract, load_wrapper, save_wrapper, table, train
from redundancy_spiders.pages.page import Page
from tests.learning.training.library import HOST, book, classic, path_of, site, write_seeds
from tests.learning.training.shop import PRODUCTS, shop
from tests.support.runner import ROOT
from tests.support.server import Server

PAGES = [classic(book(number)) for number in range(12)]
SEEDS = [book(number) for number in range(3)]
NO_WAITING = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}


def values_of(items):
    return [{name: item[name] for name in book(0)} for item in items]


def test_the_public_names():
    functions = ["extract", "load_wrapper", "save_wrapper", "table", "train"]
    assert redundancy_spiders.__all__ == ["Scraper", "UserError", "Wrapper", *functions]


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


def test_a_folder_and_a_data_frame_give_a_wrapper_that_shows_itself_as_a_table(tmp_path):
    for number, html in enumerate(PAGES):
        (tmp_path / f"{number}.html").write_text(html)
    seeds = pd.DataFrame([*SEEDS, book(3) | {"year": None}]).astype({"year": float})
    wrapper = train("library", tmp_path, seeds=seeds.set_index("title"), site="<town>")
    assert values_of(extract(wrapper, classic(book(50)))) == [book(50)]
    shown = Page.parse("", wrapper._repr_html_()).root
    assert shown.xpath("//th/text()") == list(book(0))
    assert shown.findtext(".//caption") == "The wrapper of <town>"
    assert shown.findtext(".//tbody/tr/td") in {book(number)["title"] for number in range(12)}


def test_a_live_site_is_read_again_and_again_under_a_running_event_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"columns": ["name", "price:money", "sku", "isbn"], "settings": NO_WAITING}

    async def notebook(url):
        with pytest.warns(UserWarning, match="isbn"):
            frame = table(url, follow=True, limit=8, **options)
        with pytest.raises(UserError, match="404"):
            table(url.replace("garden", "nothing"), **options)
        return frame

    with Server(shop) as server:
        frame = asyncio.run(notebook(f"{server.url}/garden/"))
    garden = [(each.name, each.price) for each in PRODUCTS if "Garden" in each.categories]
    rows = list(frame.iloc[:, :2].itertuples(index=False, name=None))
    assert len(rows) == 8  # Those whose own pages came first, in the list's order.
    assert rows == [each for each in garden if each in rows]
    assert frame["sku"][0] == "HS-4100"


def test_a_url_is_trained_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(site(range(12))) as server:
        wrapper = train("library", server.url, seeds=SEEDS, site="town", settings=NO_WAITING)
    assert extract(wrapper, classic(book(99))) == [{"url": "", "site": "town", **book(99)}]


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
