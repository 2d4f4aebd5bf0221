import gzip
import json
from types import SimpleNamespace

import pytest

from redundancy_spiders.learning.training.sites import name_and_location, open_site
from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.sites.sources import locate
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.domains.model import Profile
from redundancy_spiders.wrappers.files import load_wrapper
from tests.learning.training.library import book, domain, path_of, site, write_folder, write_seeds
from tests.support.runner import error_of, run_scrapy
from tests.support.server import Reply

TOKEN, PASSWORD = "t0ken-of-the-session", "pa55word"


@pytest.fixture
def seeds(tmp_path):
    return write_seeds(tmp_path / "seeds.csv", [book(n) for n in (1, 4, 7)])


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "shelf", site(range(10)))


@pytest.fixture(scope="module")
def live(serve, tmp_path_factory):
    """One training on a live site that repeats the session's token in its pages."""
    home = tmp_path_factory.mktemp("live")
    pages = {p: html.replace("every day", TOKEN) for p, html in site(range(12), a_page=5).items()}
    pages["/book/unlinked"] = pages[path_of(3)].replace(book(3)["title"], "Unlinked")
    server, elsewhere = serve(pages), serve(pages)
    rows = [
        book(3) | {"title": "Unlinked", "url": f"{server.url}/book/unlinked"},
        book(5) | {"url": elsewhere.url + path_of(5)},
        book(8) | {"url": ""},
    ]
    arguments = [
        *("library", f"shelf={server.url.replace('//', f'//ada:{PASSWORD}@')}/"),
        *("--seeds", write_seeds(home / "seeds.csv", rows), "--out", "out"),
        *("-a", f"headers=Cookie: session={TOKEN}"),
    ]
    first = run_scrapy("train", *arguments, cwd=home)
    assert first.returncode == 0, first.stderr
    return SimpleNamespace(
        home=home,
        server=server,
        elsewhere=elsewhere,
        first=first,
        paths=server.paths,
        again=lambda *more: run_scrapy("train", *arguments, *more, cwd=home),
    )


def test_the_summary_gives_coverage_rules_and_values(live):
    wrapper = load_wrapper(live.home / "out/shelf.json")
    assert "shelf: 13 detail pages of 18 pages read" in live.first.stdout
    assert "13/13" in live.first.stdout
    assert str(wrapper.attributes["author"].rules[0]) in live.first.stdout
    assert book(3)["author"] in live.first.stdout
    assert sorted(p.name for p in (live.home / "out").iterdir()) == ["report.html", "shelf.json"]


def test_a_seeds_url_is_read_first_but_only_inside_the_site(live):
    pages = [path for path in live.paths if not path.endswith((".txt", ".xml"))]
    assert "/book/unlinked" in pages[:2]
    assert live.elsewhere.visits == []


def test_no_credential_is_written_or_printed(live):
    assert TOKEN in live.server.visits[-1].headers["Cookie"]
    (cache,) = (live.home / ".scrapy/samples").iterdir()
    written = [path.read_text() for path in (live.home / "out").iterdir()]
    for text in (gzip.decompress(cache.read_bytes()).decode(), *written, live.first.stdout):
        assert book(3)["author"] in text
        assert TOKEN not in text
        assert PASSWORD not in text


def test_training_again_costs_the_site_nothing_unless_fresh(live):
    path = live.home / "out/shelf.json"
    wrapper, visits = path.read_text(), len(live.server.visits)
    cached = live.again()
    assert "using the cached sample" in cached.stdout
    assert (path.read_text(), len(live.server.visits)) == (wrapper, visits)
    assert "cached" not in live.again("--fresh").stdout
    assert (path.read_text(), len(live.server.visits)) == (wrapper, 2 * visits)


def test_sites_that_fail_spare_the_others_and_their_earlier_wrappers(
    scrapy, serve, tmp_path, seeds, folder
):
    blocking = serve(lambda visit: Reply("No robots", 403))
    out = tmp_path / "output/wrappers/library"
    out.mkdir(parents=True)
    (out / "blocked.json").write_text("earlier")
    result = scrapy(
        "train", "library", "gone=nowhere", f"blocked={blocking.url}", folder, "--seeds", seeds
    )
    gone, blocked = (line for line in result.stderr.splitlines() if line.startswith("Error: "))
    assert result.returncode == 1
    assert gone.startswith("Error: gone: ")
    assert "blocked by the site" in blocked
    assert (out / "blocked.json").read_text() == "earlier"

    # The library learns what the command does.
    wrapper = load_wrapper(out / "shelf.json")
    known = load_domain("library", [seeds])
    expected = train_archives({"shelf": locate(str(folder))}, known)["shelf"].wrapper
    assert (wrapper.attributes, wrapper.pages) == (expected.attributes, expected.pages)
    assert wrapper.source.location == str(folder)


def test_a_pinned_rule_survives_and_a_missing_attribute_is_named(scrapy, tmp_path, folder):
    rows = [book(n) | {"colour": f"Shade {n}"} for n in (1, 4, 7)]
    pin = {"xpath": "//footer", "pinned": True}
    earlier = {"format": 1, "site": "shelf", "domain": "library", "method": "auto"}
    earlier["attributes"] = {"author": {"rules": [pin, {"xpath": "//h1"}]}}
    (tmp_path / "shelf.json").write_text(json.dumps(earlier))
    seeds = write_seeds(tmp_path / "seeds.csv", rows)
    result = scrapy("train", "library", folder, "--seeds", seeds, "--out", ".")
    attributes = json.loads((tmp_path / "shelf.json").read_text())["attributes"]
    assert attributes["author"]["rules"] == [pin]
    assert list(attributes) == ["title", "author", "publisher", "year"]
    assert "colour     not learned: " in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--method", "magic"], "no method called 'magic'"),
        (["--label", "writer=By"], "Choose from title, author"),
        (["--allow", "("], "not a regular expression"),
        (["--deny", "."], "Check --allow and --deny"),
        (["--out", "seeds.csv/wrappers"], "Choose another --out"),
        (["shelf=elsewhere"], "Two sites are called shelf"),
    ],
)
def test_a_mistake_gets_one_line(scrapy, seeds, folder, arguments, cause):
    assert cause in error_of(scrapy("train", "library", folder, *arguments, "--seeds", seeds))


@pytest.mark.parametrize(
    ("argument", "name", "location"),
    [
        ("a.b-c=http://x.test/?q=1", "a.b-c", "http://x.test/?q=1"),
        ("https://me:pw@www.x.test/list?q=1", "x.test", "https://me:pw@www.x.test/list?q=1"),
        ("saved/my pages.warc.gz", "my_pages", "saved/my pages.warc.gz"),
    ],
)
def test_a_site_is_named_by_the_user_or_after_its_location(argument, name, location):
    assert name_and_location(argument, domain()) == (name, location)


def test_only_a_bare_name_brings_in_a_profile():
    known = domain()
    known.profiles["shop"] = Profile("http://shop.test/", ("/item/",), labels={"author": "By"})
    bare, named = (
        open_site(*name_and_location(argument, known), known)
        for argument in ("shop", "shop=http://other.test/")
    )
    assert (bare.location, bare.allow, bare.labels) == (
        "http://shop.test/",
        ("/item/",),
        {"author": "By"},
    )
    assert (named.allow, named.labels) == ((), {})


def test_a_terminal_without_a_pages_letters_does_not_end_training(tmp_path):
    pages = {path: html.replace("The ", "Thé ") for path, html in site(range(10)).items()}
    arguments = ("books", write_folder(tmp_path / "shelf", pages), "--out", "out")
    result = run_scrapy("train", *arguments, cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0, result.stderr
    assert "Th\\xe9" in result.stdout
