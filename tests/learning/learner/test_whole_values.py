"""With no example to go by, a value is read whole, bare, and under the name that fits it."""

import pytest

from tests.learning.learner.museum import (
    HOST,
    catalogue,
    column,
    details,
    discovered,
    every,
    fee,
    learned,
    painter,
    room,
    rows,
    taught,
    title,
)


def works(body, heading=title):
    card = '<div class="work"><h2><a href="/piece/{}">{}</a></h2>{}</div>'.format
    return catalogue(lambda n: card(n, heading(n), body(n)))


def table(headings, cells):
    head = "".join(f"<th>{each}</th>" for each in ["Work", *headings])
    return catalogue(
        lambda n: f"<tr><td>{title(n)}</td><td>{'</td><td>'.join(cells(n))}</td></tr>",
        f"<table><tr>{head}</tr>{{}}</table>",
    )


def asked(pages, name):
    wrapper = taught({"m": pages}, f"title,{name}")["m"].wrapper
    return column(wrapper, pages, name) if name in wrapper.attributes else None


@pytest.mark.parametrize("shown", ["({})", "[{}]", "{} ▪", "by {}"])
def test_a_value_loses_what_the_template_puts_around_it(shown):
    pages = works(lambda n: f'<p class="artist">{shown.format(painter(n))}</p>')
    assert list(discovered(pages).values()) == [every(title), every(painter)]
    assert asked(pages, "artist") == every(painter)


@pytest.mark.parametrize("shown", ["{n}. {title}", "{title} ({n:04})"])
def test_a_title_loses_its_rank_and_its_year(shown):
    def heading(n):
        return shown.format(n=n + 1901, title=title(n))

    pages = works(lambda n: f"<p>{painter(n)}</p>", heading)
    assert discovered(pages)["title"] == every(title)


def test_an_age_keeps_its_unit_and_loses_the_next_values_preposition():
    pages = works(lambda n: f"<p>Posted {n + 2} days ago by <a href='/u/{n}'>{painter(n)}</a></p>")
    ages = every(lambda n: f"{n + 2} days ago")
    assert discovered(pages)["posted"] == ages


def test_a_preposition_that_is_part_of_the_value_stays():
    pages = works(lambda n: '<p class="availability">in stock</p>')
    assert asked(pages, "availability") == every(lambda n: "in stock")


def test_a_rating_loses_its_scale():
    pages = works(lambda n: f'<p class="rating">{(33 + n) / 10} out of 5 stars</p>')
    assert discovered(pages)["rating"] == every(lambda n: (33 + n) / 10)


def test_a_class_that_spells_a_rating_is_a_column():
    def stars(n):
        return ["Two", "Five", "Three", "Four"][n % 4]

    pages = works(lambda n: f'<p class="rating {stars(n)}"><i></i></p><b>€{fee(n):.2f}</b>')
    assert discovered(pages)["rating"] == every(stars)


def test_a_price_is_no_rating():
    assert asked(works(lambda n: f"<p>€{fee(n):.2f}</p>"), "rating") is None


@pytest.mark.parametrize("spelling", ["{d}. März {y}", "March {d}, {y}", "Sat, March {d}, {y}"])
def test_dates_of_one_month_stay_whole(spelling):
    pages = details(lambda n: f"<p><b>Date:</b> <i>{spelling.format(d=n + 3, y=2001 + n)}</i></p>")
    dates = every(lambda n: f"{2001 + n}-03-{n + 3:02}")
    assert discovered(pages) == {"title": every(title), "date": dates}


def test_signs_and_decimal_points_that_most_numbers_have_are_kept():
    def cells(n):
        return f"{'-' * bool(n % 7)}{fee(n):.2f}", f".{300 + 17 * n}"

    found = discovered(table(["Change", "Average"], cells))
    read = [
        [float(change), float(share)]
        for change, share in zip(found["change"], found["average"], strict=True)
    ]
    assert read == every(lambda n: [*map(float, cells(n))])


def test_a_duration_is_read_as_it_is_shown():
    def body(n):
        return f"""<meta itemprop="duration" content="PT1H{11 + 3 * n}M">
        <p><span>{71 + 3 * n} min</span></p>"""

    _, durations = discovered(details(body)).values()
    assert durations == every(lambda n: f"{71 + 3 * n} min")


def test_a_size_is_one_value():
    def size(n):
        return f"{20 + n} x {31 + 2 * n} x {2 + n % 5} cm"

    found = discovered(details(lambda n: f"<dl><dt>Dimensions</dt><dd>{size(n)}</dd></dl>"))
    assert found == {"title": every(title), "dimensions": every(size)}


def test_a_name_with_its_surname_first_is_no_list_of_two():
    def author(n):
        return ", ".join(painter(n).upper().split())

    pages = works(lambda n: f"<p><b>Authors:</b> <span>{author(n)}</span></p>")
    assert discovered(pages)["authors"] in (every(author), every(lambda n: [author(n)]))


def test_fields_that_a_dot_parts_are_columns():
    found = discovered(works(lambda n: f"<p>{room(n)} · {painter(n)}</p>"))
    assert sorted(found.values()) == sorted(map(every, (title, room, painter)))


def test_ways_to_get_in_touch_are_found_behind_links():
    def body(n):
        return f"""<p>(212) 555-{1000 + 137 * n}</p><a href="mailto:desk{n}@museum.test">Write</a>
        <a href="https://studio{n}.test/">Website</a>"""

    pages = details(body)
    found = discovered(pages)
    assert found["phone"] == every(lambda n: f"(212) 555-{1000 + 137 * n}")
    assert found["website"] == every(lambda n: f"https://studio{n}.test/")
    assert found["email"] == asked(pages, "email") == every(lambda n: f"desk{n}@museum.test")


@pytest.mark.parametrize("whole", [3, 9])
def test_a_shortened_title_is_read_where_it_is_whole(whole):
    def work(n):
        shown = f"{title(n)[:12]}..." if n >= whole else title(n)
        return f"""<div class="work"><h2><a href="/piece/{n}" title="{title(n)}">{shown}</a></h2>
        <p>€{fee(n):.2f}</p></div>"""

    pages = catalogue(work)
    assert discovered(pages)["title"] == every(title)
    assert column(learned(pages, rows(title=title)), pages, "title") == every(title)


def test_a_count_in_thousands_is_read_like_the_others():
    pages = works(lambda n: f"<p>{f'{n}.5k' if n % 4 == 3 else 100 + 7 * n} views</p>")
    views = every(lambda n: 1000 * n + 500 if n % 4 == 3 else 100 + 7 * n)
    assert discovered(pages)["views"] == views


def test_a_footnote_is_no_value():
    pages = table(["Source"], lambda n: [f'{room(n)}<sup><a href="#note{n}">[{n + 4}]</a></sup>'])
    assert list(discovered(pages).values()) == [every(title), every(room)]
    assert asked(pages, "source") == every(room)


def test_no_value_runs_from_the_middle_of_one_line_into_the_next():
    pages = works(lambda n: f"<p>{room(n)}, {'NY' if n % 3 else 'LA'}</p><p>2021-04-08</p>")
    assert not any("2021" in values[0] for values in discovered(pages).values())


def test_the_pictures_of_a_list_are_a_column():
    def body(n):
        facts = (f"<p><b>{label}:</b> {painter(n + at)}</p>" for at, label in enumerate(labels))
        return f'<img src="/pictures/{n}.jpg">{"".join(facts)}'

    labels = "Artist", "Owner", "Author", "Editor", "Director", "Composer"
    assert discovered(works(body))["image"] == every(lambda n: f"{HOST}/pictures/{n}.jpg")


def test_the_first_tag_is_no_title():
    def quote(n):
        tags = (
            f'<a href="/tag/{n}{at}">{painter(n + at).split()[0]}</a> ' for at in range(n % 3 + 1)
        )
        return f"""<div class="quote"><span>“What {painter(n)} saw in the {room(n)} was all.”</span>
        <div class="tags">Tags: {"".join(tags)}</div></div>"""

    assert list(map(len, discovered(catalogue(quote))["tags"])) == every(lambda n: n % 3 + 1)


@pytest.mark.parametrize(
    ("pages", "names"),
    [
        (
            table(["2019", "2020"], lambda n: [f"{500 + 37 * n}", f"{900 - 11 * n}"]),
            {"year_2019", "year_2020"},
        ),
        (
            works(lambda n: f"<p><b>{n % 5 + 2}</b> beds <b>{n % 3 + 1}</b> baths</p>"),
            {"beds", "baths"},
        ),
        (
            works(lambda n: f'<p class="salary">£{30 + n},000 - £{55 + 2 * n},000</p>'),
            {"salary"},
        ),
        (works(lambda n: f"<p>{painter(n)} Ltd</p>"), {"company"}),
        (
            details(lambda n: f"<dl><dt>Battery life</dt><dd>Up to {n + 4} hours</dd></dl>"),
            {"battery_life"},
        ),
    ],
    ids=["years", "units", "range", "words", "label"],
)
def test_names(pages, names):
    assert discovered(pages).keys() - {"title", "work"} == names


def test_a_record_that_is_printed_twice_is_not_joined_with_the_next():
    def work(n):
        return f"""<div class="wide"><h2>{title(n)}</h2>
        <i>{painter(n)}</i> <b>€{fee(n):.2f}</b></div>
        <div class="narrow"><p><a href="/piece/{n}">{title(n)}</a></p><p>{painter(n)}</p>
        <p>€{fee(n):.2f}</p><p>{room(n)}</p></div>"""

    found = discovered(catalogue(work))
    assert set(zip(found["title"], found["price"], strict=True)) == {
        (title(n), fee(n)) for n in range(14)
    }
