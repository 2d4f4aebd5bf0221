import pytest

from redundancy_spiders.learning.sampling.headlines import HeadlineReader, headlines, url_names
from redundancy_spiders.tables.domains.model import Record
from redundancy_spiders.tables.domains.names import KnownNames

FILMS = [
    ("Amélie", "Jean-Pierre Jeunet"),
    ("Good, the Bad and the Ugly, The", "Sergio Leone"),
    ("Up", "Pete Docter"),
    ("Solaris", "Andrei Tarkovsky"),
    ("Solaris", "Steven Soderbergh"),
    ("2001: A Space Odyssey", "Stanley Kubrick"),
    ("Night Train to Munich (Restored Edition)", "Carol Reed"),
]
KNOWN = KnownNames([Record({"title": (t,), "director": (d,)}) for t, d in FILMS], ["title"])


@pytest.mark.parametrize(
    ("headline", "film"),
    [
        ("AMELIE (2001) - Films", FILMS[0]),
        ("Films | The Good, the Bad & the Ugly", FILMS[1]),
        ("Up – reviews", FILMS[2]),
        ("Solaris", FILMS[4]),
        ("Films: 2001: A Space Odyssey: Blu-ray", FILMS[5]),
        ("Night Train to Munich", FILMS[6]),
    ],
)
def test_a_name_is_found_through_its_spellings_and_the_page_settles_namesakes(headline, film):
    match = KNOWN.match([headline], f"<p>Directed by {film[1]}</p>")
    assert (match.record.values["title"][0], match.record.values["director"][0]) == film
    assert match.is_plausible


def test_a_common_word_in_a_long_headline_names_nothing():
    match = KNOWN.match(["Sign up for our weekly letter"], "<p>Nothing else</p>")
    assert match is None or not match.is_plausible


def test_a_namesake_that_shows_none_of_the_records_values_is_not_sure():
    assert not KNOWN.match(["Amélie"], "<p>A novel</p>").is_sure
    assert KNOWN.match(["Amélie"], "<p>JEAN-PIERRE JEUNET</p>").is_sure


def test_headlines_are_read_from_unparsed_html():
    html = """<TITLE>Tom &amp; Jerry</TITLE><meta content='Cats' property="og:title">
        <h1 class="a">\n<b>Tom</b> again</h1><h2>Not this</h2>"""
    assert headlines(html) == ("Tom & Jerry", "Tom again", "Cats")


def test_where_all_pages_have_one_title_the_name_is_what_differs():
    def page(name):
        return f"<title>Atlas</title><a>Peru</a><a>Chad</a><span class='c'>{name}</span>"

    reader = HeadlineReader()
    *_, last = (reader.read(page(name)) for name in ("Mali", "Togo", "Peru"))
    assert last == ("Atlas", "Peru")


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("http://a.test/film/the-third_man.html", "the third man"),
        ("http://a.test/p/flask/3.0/", "flask"),
        ("http://a.test/am%C3%A9lie/index.html", "amélie"),
        ("http://a.test/show.php?t=Rear+Window", "Rear Window"),
    ],
)
def test_urls_spell_names(url, name):
    assert name in url_names(url)
