"""Columns by name, and columns that nobody named."""

from redundancy_spiders.learning.methods.base import Failed
from tests.learning.learner.museum import (
    HOST,
    PIECES,
    catalogue,
    column,
    details,
    discovered,
    every,
    fee,
    framed,
    learned,
    painter,
    room,
    taught,
    title,
    typed,
)
from tests.learning.training.library import word


def card(n):
    return f"""<div class="work"><h2><a href="/piece/{n}">{title(n)}</a></h2>
    <p>Artist: {painter(n)}</p><p class="cost">€{fee(n):.2f}</p>
    <span>{40 + 7 * n} views</span><button>Save</button></div>"""


def sheet(labels):
    row = "<tr><th>{}</th><td>{}</td></tr>".format
    return details(
        lambda n: "<table>{}</table>".format(
            "".join(map(row, labels, [painter(n), f"{fee(n):.2f} €", room(n)]))
        )
    )


def test_a_list_gives_named_typed_columns_and_no_scrap():
    pages = catalogue(card)
    wrapper = taught({"m": pages}, is_open=True)["m"].wrapper
    assert {name: column(wrapper, pages, name) for name in wrapper.attributes} == {
        "title": every(title),
        "artist": every(painter),
        "price": every(fee),
        "views": every(lambda n: 40 + 7 * n),
    }


def test_names_find_their_labels_in_another_language_or_are_reported():
    pages = sheet(["Künstler", "Preis", "Saal"])
    wrapper = taught({"m": pages}, "title,artist,price:money,isbn")["m"].wrapper
    assert column(wrapper, pages, "artist") == every(painter)
    assert column(wrapper, pages, "price") == every(fee)
    assert list(wrapper.missing) == ["isbn"]


def test_sites_that_share_values_give_one_attribute_one_name():
    sites = {"en": sheet(["Artist", "Price", "Room"]), "xx": sheet(["Maler", "Kost", "Ort"])}
    english, other = (each.wrapper for each in taught(sites, is_open=True).values())
    assert english.attributes.keys() == other.attributes.keys()
    for name in english.attributes:
        assert column(english, sites["en"], name) == column(other, sites["xx"], name)


def test_a_value_is_surer_where_another_site_says_the_same_of_the_same_thing(tmp_path):
    (names := tmp_path / "names.csv").write_text("\n".join(["title", *map(title, range(6))]))
    bare = details(lambda n: f"<p>{painter(n)} | {room(n)} {n}</p>")

    def confidence(artist):
        other = details(lambda n: f"<p>Artist: {artist(n)}</p>")
        wrapper = taught({"a": bare, "b": other}, is_open=True, seeds=[names])["a"].wrapper
        fields = wrapper.attributes.items()
        return next(f.confidence for n, f in fields if column(wrapper, bare, n) == every(painter))

    assert confidence(painter) > confidence(lambda n: painter(n + 20))


def test_a_page_without_records_says_so():
    pages = {"http://museum.test/": framed("Welcome", "<p>We open again in spring.</p>")}
    assert isinstance(taught({"m": pages}, is_open=True)["m"], Failed)


def test_a_year_is_not_read_from_a_name_that_holds_one():
    def dated(n):
        name = f"{title(n)} 1812" if n == 3 else title(n)
        return f"""<div><h2><a href="/piece/{n}">{name}</a> <i>({1900 + 3 * n})</i></h2>
        <p>Artist: {painter(n)}</p></div>"""

    pages = catalogue(dated)
    wrapper = taught({"m": pages}, is_open=True)["m"].wrapper
    assert column(wrapper, pages, "year") == every(lambda n: 1900 + 3 * n)


def test_a_reduced_price_is_the_one_to_pay_though_a_screen_reader_hears_both():
    def amount(value):
        return f'<span class="amount"><span class="sign">€</span>{value:.2f}</span>'

    def offer(n):
        price = amount(fee(n))
        if n % 3 == 0:
            said = f'<span class="sr-only">It used to be €{fee(n) + 9:.2f}.</span>'
            price = f"<del>{amount(fee(n) + 9)}</del>{said} <ins>{price}</ins>"
        return f"""<li><img src="/i/{title(n).replace(" ", "-")}.jpg">
        <h2><a href="/piece/{n}">{title(n)}</a></h2><p class="price">{price}</p></li>"""

    found = discovered(catalogue(offer, "<ul>{}</ul>"))
    assert found["price"] == every(fee)
    assert found["image"] == every(lambda n: f"{HOST}/i/{title(n).replace(' ', '-')}.jpg")


def test_an_icon_or_the_values_name_a_column_where_classes_only_style_it():
    towns, shifts = ["Aarberg", "Belmont", "Corvey", "Dunmore"], ["Full-time", "Part-time"]

    def vacancy(n):
        return f"""<div class="card"><h3><a href="/piece/{n}">{title(n)}</a></h3>
        <span class="text-muted"><i class="fa fa-map-marker"></i>{towns[n % 4]}</span>
        <b class="badge">{shifts[n % 3 % 2]}</b></div>"""

    assert discovered(catalogue(vacancy)) == {
        "title": every(title),
        "location": every(lambda n: towns[n % 4]),
        "employment_type": every(lambda n: shifts[n % 3 % 2]),
    }


def test_a_code_a_time_and_a_story_stay_whole():
    def story(n):
        return [f"Part {at} tells how {painter(n + at)} came upon it. " * 3 for at in range(3)]

    def body(n):
        return f"""<dl><dt>Reference:</dt><dd>MU-{4100 + 37 * n}</dd>
        <dt>Duration:</dt><dd>1 hr {10 + 3 * n} min</dd></dl>
        <div class="description"><p>{"</p><p>".join(story(n))}</p></div>"""

    assert discovered(details(body)) == {
        "title": every(title),
        "reference": every(lambda n: f"MU-{4100 + 37 * n}"),
        "duration": every(lambda n: f"1 hr {10 + 3 * n} min"),
        "description": every(lambda n: "\n\n".join(map(str.strip, story(n)))),
    }


def test_a_filter_is_not_taken_for_the_records_because_it_has_a_number():
    choices = "".join(f'<li><a href="?r={n}">{room(n)}</a> <i>{3 + n}</i></li>' for n in range(5))
    pages = catalogue(
        lambda n: f'<div><h2><a href="/piece/{n}">{title(n)}</a></h2><p>{painter(n)}</p></div>',
        f"<ul>{choices}</ul><section>{{}}</section>",
    )
    wrapper = taught({"m": pages}, "title,salary:money,posted:date")["m"].wrapper
    assert column(wrapper, pages, "title") == every(title)
    assert list(wrapper.missing) == ["salary", "posted"]


def test_a_value_is_read_where_it_is_shown_though_some_buttons_name_it():
    def work(n):
        button = f'<button data-year="{1900 + 3 * n}">Ask</button>' if n % 7 else ""
        return (
            f'<div><h2><a href="/piece/{n}">{title(n)}</a></h2><p>{1900 + 3 * n}</p>{button}</div>'
        )

    pages = catalogue(work)
    wrapper = taught({"m": pages}, "title,year:year")["m"].wrapper
    assert column(wrapper, pages, "year") == every(lambda n: 1900 + 3 * n)


def test_a_label_that_changes_its_number_is_no_column():
    def body(n):
        label = "Directors:" if n % 3 else "Director:"
        return f"<p><b>{label}</b> <span>{painter(n)}</span></p><p><b>Room:</b> {room(n)}</p>"

    assert list(discovered(details(body)).values()) == [every(title), every(painter), every(room)]


def test_the_next_piece_is_not_part_of_this_one():
    def body(n):
        return f"""<p><b>Artist:</b> {painter(n)}</p><div class="nav-next">
        <a href="/piece/{n + 1}"><time>2021-03-{n + 2:02}</time></a></div>"""

    assert list(discovered(details(body))) == ["title", "artist"]


def test_an_icon_in_a_frame_marks_its_value_wherever_the_row_stands():
    def body(n):
        facts = {"gift": title(n + 40), "key": room(n), "brush": painter(n)}
        row = '<div><div><i class="fa fa-{}"></i></div><span>{}</span></div>'.format
        shown = [row(*fact) for fact in facts.items()]
        return "".join(shown[n % 3 :] + shown[: n % 3])

    pages = details(body)
    assert column(learned(pages, typed(painter=painter)), pages, "painter") == every(painter)


def test_one_moment_in_two_spellings_is_one_column():
    def body(n):
        moment = f"2021-03-{n + 10}T09:{n + 10}:00+01:00"
        return f'<p>Published: <time datetime="{moment}">{n + 10} March 2021</time></p>'

    assert list(discovered(details(body))) == ["title", "published"]


def test_an_area_is_not_named_as_a_duration():
    found = discovered(details(lambda n: f"<p><span>{40 + 3 * n} m2</span></p>"))
    assert len(found) == 2
    assert found.keys().isdisjoint({"duration", "length"})


def test_a_long_text_is_kept_beside_the_source_that_it_ends_with():
    def story(n):
        return [f"Chapter {at} follows {painter(n + at)} to {room(at)}. " * 6 for at in range(5)]

    def body(n):
        source = f"<p><b>Source:</b> <a>{title(n + 30)}</a></p>"
        return f'<div class="x"><p>{"</p><p>".join(story(n))}</p>{source}</div>'

    columns = discovered(details(body)).values()
    opens = [all(story(n)[0].strip() in values[n] for n in PIECES) for values in columns]
    assert opens.count(True) == 1


def test_only_a_price_with_a_lower_one_beside_it_is_an_old_price():
    def body(n):
        return f'<p class="regular-price">€{fee(n) + 100:.2f}</p><p>Shipping: €{3 + n % 4}.50</p>'

    found = discovered(details(body))
    assert every(lambda n: round(fee(n) + 100, 2)) in found.values()
    assert "old_price" not in found


def test_a_box_around_two_columns_is_no_third():
    def body(n):
        return f"""<div class="credits"><span class="artist">{painter(n)}</span>
        {word(n + 700)} <span class="location">{room(n)}</span></div>"""

    columns = discovered(details(body)).values()
    assert every(painter) in columns
    assert not any(painter(0) in str(values[0]) and room(0) in values[0] for values in columns)
