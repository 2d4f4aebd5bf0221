import pytest

from benchmarks.baselines import mdr, roadrunner
from benchmarks.baselines.regions import text_in
from benchmarks.baselines.trees import Trees
from redundancy_spiders.pages.page import Page
from tests.learning.training.library import book, frame


def card(values):
    return f"<div><h2><a>{values['title']}</a></h2><p><b>By</b> {values['author']}</p></div>"


def two_rows(values):
    details = f"<i>{values['author']}</i><u>New</u><s>$9</s>"
    return f"<dt><a><b>{values['title']}</b></a></dt><dd>{details}</dd>"


@pytest.mark.parametrize("baseline", [mdr, roadrunner])
@pytest.mark.parametrize("layout", [card, two_rows])
def test_the_records_are_found_and_the_menu_is_not(baseline, layout):
    books = list(map(book, range(5)))
    page = Page.parse("http://shop.test/", frame("Results", "".join(map(layout, books))))
    texts = list(map(text_in, baseline.find_records(page)))
    assert len(texts) == len(books)
    for text, values in zip(texts, books, strict=True):
        assert values["title"] in text
        assert values["author"] in text


def generalised(one, other, **limits):
    bodies = (Page.parse("http://shop.test/", html).root[0] for html in (one, other))
    templates = ((roadrunner.template_of(body)[body],) for body in bodies)
    return roadrunner.generalise(*templates, roadrunner.Parameters(**limits))


def test_roadrunner_finds_a_field_a_repeat_and_an_optional_part():
    (body,) = generalised(
        "<b>By</b><i>Ann</i><p>1</p><hr>", "<b>By</b><i>Bo</i><img><p>1</p><p>2</p><hr>"
    )
    label, name, image, item, _ = body.children
    assert (label.children[0].text, name.children[0].text) == ("By", None)
    assert (image.tag, image.is_optional) == ("img", True)
    assert (item.tag, item.is_repeated) == ("p", True)


def test_roadrunner_has_no_alternatives_and_gives_up_within_its_steps():
    assert generalised("<div><b>x</b></div>", "<div><i>x</i></div>") is None
    assert generalised("<p>1</p>" * 9, "<p>2</p>" * 9) is not None
    assert generalised("<p>1</p>" * 9, "<p>2</p>" * 9, most_steps=10) is None


def titles_found(baseline, body):
    page = Page.parse("http://shop.test/", f"<html><body>{body}</body></html>")
    return [text_in(rows).split("\n")[0].strip() for rows in baseline.find_records(page)]


@pytest.mark.parametrize("baseline", [mdr, roadrunner])
def test_a_banner_does_not_end_the_list_and_a_long_menu_does_not_win(baseline):
    books = list(map(book, range(7)))
    menu = "".join(f"<li><a>The shelf of subject number {n}</a></li>" for n in range(60))
    cards = list(map(card, books))
    cards.insert(3, "<aside><img><em>Sale</em></aside>")
    found = titles_found(baseline, f"<ul>{menu}</ul><main>{''.join(cards)}</main>")
    assert found == [values["title"] for values in books]


def test_mdr_does_not_widen_its_nodes_to_take_in_a_heading():
    books = list(map(book, range(9)))
    heading = "<div><h2><a>Results</a></h2><form><input><input><input></form></div>"
    found = titles_found(mdr, f"<main>{heading}{''.join(map(card, books))}</main>")
    assert found == [values["title"] for values in books]


def test_the_distance_of_trees_sees_nesting_where_a_string_of_tags_does_not():
    root = Page.parse("http://shop.test/", "<p><b><i></i></b></p><p><b></b><i></i></p>").root
    nested, flat = root[0]
    trees = Trees(root)
    assert trees.distance([nested], [nested]) == 0
    assert trees.distance([nested], [flat]) == pytest.approx(1 / 3)


def blocks(cards, sizes):
    cards = iter(cards)
    inner = ("".join(next(cards) for _ in range(size)) for size in sizes)
    return "".join(f"<section><h3>More</h3><div>{each}</div></section>" for each in inner)


@pytest.mark.parametrize("baseline", [mdr, roadrunner])
def test_a_list_that_is_cut_into_blocks_gives_its_records_in_order(baseline):
    books = list(map(book, range(12)))
    found = titles_found(baseline, blocks(map(card, books), [4, 5, 3]))
    assert found == [values["title"] for values in books]


def test_mdr_adds_a_record_that_stands_in_no_region():
    books = list(map(book, range(7)))
    first, *others = map(card, books)
    found = titles_found(mdr, f"<aside>{first}</aside><main>{''.join(others)}</main>")
    assert found == [values["title"] for values in books]
