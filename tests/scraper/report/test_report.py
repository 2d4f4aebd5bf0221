import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from parsel import Selector

from redundancy_spiders.learning.methods.base import Failed, RunnerUp
from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.scraper.report.page import render_report
from redundancy_spiders.wrappers.rules import Rule
from tests.learning.training.library import Stored, book, classic, domain, modern, path_of

MARKUP = "<script>document.title='ran'</script><b id=bold>"


@pytest.fixture(scope="module")
def html():
    def without_year(number):
        return {name: value for name, value in book(number).items() if name != "year"}

    first = {path_of(n): classic(book(n)) for n in range(6)}
    first[path_of(6)] = classic(book(6) | {"author": MARKUP})
    second = {path_of(n): modern(without_year(n)) for n in range(6)}
    outcomes = train_archives({"a": Stored(first), "b": Stored(second)}, domain(seeds=range(4)))
    outcomes["a"] = replace(outcomes["a"], runners_up={"author": [RunnerUp(Rule("//footer"), 0.4)]})
    return render_report("library", outcomes | {"c": Failed("It is closed.")})


def texts(html, query):
    return [" ".join(each.xpath("string()").get().split()) for each in Selector(html).css(query)]


def test_it_shows_which_site_has_which_attribute(html):
    rows = [texts(row, "td") for row in Selector(html).css(".matrix tr").getall()[1:]]
    assert rows == [["100%"] * 4, ["100%"] * 3 + ["–"]]
    assert texts(html, ".failure") == ["c gave no wrapper. It is closed."]


def test_values_stand_in_their_surrounding_text(html):
    excerpt = Selector(html).css('[id="a:author"] .excerpt')[0]
    before, value, after = excerpt.xpath(".//text()").getall()
    assert value in {book(n)["author"] for n in range(6)}
    assert before.endswith("Author: ")
    assert after.startswith(" Publisher:")


def test_a_runner_up_comes_with_its_values_and_the_json_that_pins_it(html):
    assert texts(html, '[id="a:author"] q')[0] == "Open every day"
    assert texts(html, '[id="a:author"] .pin') == ['{"xpath": "//footer", "pinned": true}']


def test_it_loads_nothing_and_page_text_stays_text(html):
    assert not Selector(html).css("script, link, img, [src], #bold")
    assert MARKUP in texts(html, ".preview td")


@pytest.mark.service
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_runs_nothing_from_the_pages(html, tmp_path):
    (tmp_path / "report.html").write_text(html, encoding="utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    ).split()
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile, report = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "report.html").as_uri()
    drawn = subprocess.run(
        ["chromium", *flags, profile, report], capture_output=True, encoding="utf-8", timeout=120
    ).stdout
    assert texts(drawn, "title") == ["library: training report"]
    assert MARKUP in texts(drawn, ".preview td")
