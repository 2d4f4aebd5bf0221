"""Serafini (2015), section 4.5: each case defeats a published method, and not the default."""

from dataclasses import replace

import pytest

from redundancy_spiders.learning.methods.base import Failed
from tests.learning.methods.sites import SAMPLED, UNSEEN, column, learn, printed, true
from tests.learning.training.library import book, classic, domain, frame

KNOWN = domain(seeds=SAMPLED[:12])


def test_a_missing_attribute_shifts_the_positions():
    def design(number):
        return classic({k: v for k, v in book(number).items() if k != "author" or number % 4})

    authors = [book(n)["author"] if n % 4 else None for n in UNSEEN]
    assert book(52)["publisher"] in column(learn("findattrpos", design, KNOWN), design, "author")
    for method in ("aerd", "auto"):
        assert column(learn(method, design, KNOWN), design, "author") == authors


@pytest.mark.parametrize("row", ["Author: {}", "<span>Author</span> <b>{}</b>"])
def test_an_attribute_repeats_its_label_for_each_value(row):
    def authors(number):
        return [book(number + 100 * extra)["author"] for extra in range(1 + number % 3)]

    def design(number):
        values = book(number)
        rows = [*(row.format(name) for name in authors(number)), f"Year: {values['year']}"]
        items = "".join(f"<li>{row}</li>" for row in rows)
        return frame(values["title"], f"<h1>{values['title']}</h1><ul>{items}</ul>")

    listed = {**KNOWN.attributes, "author": replace(KNOWN.attributes["author"], is_list=True)}
    known = replace(domain(built_in=SAMPLED[:12]), attributes=listed)
    expected = list(map(authors, UNSEEN))
    assert column(learn("findattrpos", design, known), design, "author") != expected
    for method in ("aerd", "auto"):
        assert column(learn(method, design, known), design, "author") == expected


def test_a_side_box_shows_the_values_of_other_entities():
    def design(number):
        values, other = book(number), book((number + 5) % 12)
        own = f"<h1>{values['title']}</h1><p><b>Author:</b><span>{values['author']}</span></p>"
        box = f"<dl><dt>Author:</dt><dd>{other['author']}</dd></dl>"
        return frame(values["title"], f"{own}<aside><h3>Also liked</h3>{box}</aside>")

    assert column(learn("aerd", design, KNOWN), design, "author") != true("author")
    for method in ("findattrpos", "auto"):
        assert column(learn(method, design, KNOWN), design, "author") == true("author")


def test_an_attribute_has_no_label():
    design = printed(classic)
    assert "no label" in learn("aerd", design, KNOWN).wrapper.missing["title"]
    for method in ("findattrpos", "auto"):
        assert column(learn(method, design, KNOWN), design, "title") == true("title")


def test_no_known_record_is_on_the_site():
    design, elsewhere = printed(classic), domain(seeds=range(500, 512))
    assert isinstance(learn("findattrpos", design, elsewhere), Failed)
    outcome = learn("auto", design, elsewhere)
    for name in ("title", "author", "publisher"):
        assert column(outcome, design, name) == true(name)
