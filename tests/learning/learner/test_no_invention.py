"""What the learner must not make up, and what it must own up to."""

import pytest

from tests.learning.learner.museum import (
    HOST,
    PIECES,
    catalogue,
    column,
    details,
    every,
    fee,
    learned,
    painter,
    room,
    rows,
    title,
    typed,
)
from tests.learning.training.library import word, write_folder, write_seeds


@pytest.mark.parametrize("ending", [": A Study", " (after the fire)", " / Ein Bild", " - No. 2"])
def test_a_mark_that_few_titles_hold_is_no_place_to_cut(ending):
    def name(n):
        return title(n) + ending * (n % 4 == 3)

    pages = details(lambda n: f"<p>By <b>{painter(n)}</b></p>", heading=name)
    wrapper = learned(pages, typed(title=name, painter=painter))
    assert column(wrapper, pages, "title") == every(name)


def test_one_shortened_example_does_not_shorten_the_others():
    def name(n):
        return title(n) + ": A Study" * (n % 5 == 2)

    pages = details(lambda n: f"<p>By <b>{painter(n)}</b></p>", heading=name)
    wrapper = learned(pages, typed(title=title, painter=painter))
    assert column(wrapper, pages, "title") == every(name)
    assert wrapper.attributes["title"].is_doubtful
    assert not wrapper.attributes["painter"].is_doubtful


def test_a_page_without_an_attribute_gets_none_from_elsewhere():
    def lender(n):
        return painter(n + 40) if n % 3 != 1 else None

    def body(n):
        loan = f"<li><i>Lent by</i> <b>{lender(n)}</b></li>" if lender(n) else ""
        return f"<ul>{loan}<li><i>Framed by</i> <b>{painter(n + 80)}</b></li></ul>"

    pages = details(body)
    wrapper = learned(pages, typed(title=title, lender=lender))
    assert column(wrapper, pages, "lender") == every(lender)


def test_a_list_of_numbers_keeps_its_repeats():
    def marks(n):
        return [str(n + 1), "5"] if n < 3 else ["4", "4", str(n % 3 + 1)]

    pages = details(lambda n: "".join(f"<p class='mark'>{mark}</p>" for mark in marks(n)))
    wrapper = learned(pages, typed(title=title, marks=marks))
    assert column(wrapper, pages, "marks") == every(marks)


def test_one_value_in_each_example_does_not_hide_a_second():
    def genres(n):
        return [word(n % 4 + 400), word(n % 3 + 410)][: 1 + (n > 2 and n % 2)]

    def body(n):
        links = ", ".join(f"<a href='/genre/{each}'>{each}</a>" for each in genres(n))
        return f"<dl><dt>Genre</dt><dd>{links}</dd><dt>Room</dt><dd>{room(n)}</dd></dl>"

    pages = details(body)
    wrapper = learned(pages, typed(title=title, genre=lambda n: genres(n)[0]))
    assert column(wrapper, pages, "genre") == every(genres)


def test_a_version_is_found_inside_a_file_name():
    def version(n):
        return f"{n % 3}.{n + 4}.{n % 5}"

    pages = details(lambda n: f"<a class='file' href='/f'>{word(n)}-scan-{version(n)}.tar.gz</a>")
    wrapper = learned(pages, typed(title=title, version=version))
    assert column(wrapper, pages, "version") == every(version)


def test_seeds_without_a_title_still_find_their_pages():
    def sitters(n):
        return [painter(n + 30), painter(n + 60)]

    def body(n):
        names = "".join(f"<li>{each}</li>" for each in sitters(n))
        return f"<p>By <b>{painter(n)}</b></p><h2>Sitters</h2><ul>{names}</ul><p>{room(n)}</p>"

    pages = details(body)
    wrapper = learned(pages, rows(painter=painter, sitters=sitters))
    assert column(wrapper, pages, "sitters") == every(sitters)


def ranking(n):
    link = f"<a href='/tour/{min(n, 8)}'>{title(n)}</a>"
    return f"<tr><td>{n + 1}</td><td>{link}</td><td>{900 - 37 * n}</td><td>{fee(n)}</td></tr>"


RANKING = "<table><tr><th>Place</th><th>Work</th><th>Visitors</th><th>Fee</th></tr>{}</table>"


def test_a_table_gives_its_numbers_and_the_rows_that_share_a_link():
    pages = catalogue(ranking, RANKING)
    wrapper = learned(pages, rows(title=title, visitors=lambda n: str(900 - 37 * n)))
    assert column(wrapper, pages, "visitors") == [str(900 - 37 * n) for n in PIECES]


def test_two_tables_on_a_page_are_not_mixed():
    staff = "".join(ranking(n).replace(title(n), painter(n)) for n in range(20, 40))
    other = f"<table><tr><th>No.</th><th>Guide</th><th>Tours</th><th>Pay</th></tr>{staff}</table>"
    pages = catalogue(ranking, RANKING + other)
    wrapper = learned(pages, rows(title=title, visitors=lambda n: str(900 - 37 * n)))
    assert column(wrapper, pages, "title") == every(title)


def test_the_same_pages_in_any_order_give_the_same_wrapper():
    pages = details(lambda n: f"<p>By <b>{painter(n)}</b>, in the <i>{room(n)}</i></p>")
    seeds = typed(title=title, painter=painter, room=room)
    assert learned(dict(reversed(pages.items())), seeds) == learned(pages, seeds)


def test_training_and_the_crawl_name_what_contradicts_the_examples(scrapy, tmp_path):
    pages = details(lambda n: f"<p>By <b>{painter(n)}</b></p><p>See <i>{painter(n + 9)}</i></p>")
    folder = write_folder(tmp_path / "pages", {u.removeprefix(HOST): h for u, h in pages.items()})
    seeds = typed(range(4), title=title, painter=painter)
    for n, seed in enumerate(seeds):
        seed["url"] = (folder / f"piece_{n}.html").as_uri()
    seeds[1]["painter"], seeds[2]["title"] = painter(10), title(2)[:-1] + "x"
    arguments = ["--seeds", write_seeds(tmp_path / "seeds.csv", seeds), "--out", tmp_path]

    said = scrapy("train", "things", f"museum={folder}", *arguments).stdout
    crawl = scrapy("crawl", "site", "-a", f"wrapper={tmp_path / 'museum.json'}")

    assert f"piece_1.html: you typed '{painter(10)}', and it reads '{painter(1)}'" in said
    assert f"piece_2.html. The nearest text is '{title(2)}'" in said
    assert "so check them: title, painter" in crawl.stdout + crawl.stderr
