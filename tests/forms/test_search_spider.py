import shutil
import signal
from pathlib import Path
from threading import Event

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.spiders.search import SearchSpider
from seeds.demo import SITES, DemoServer
from seeds.demo.dealer import find_cars
from tests.support.runner import ROOT, error_of, finish, read_items, run_scrapy, start_scrapy
from tests.support.server import Reply, redirect

ATTRIBUTES = ["make", "model", "year", "price", "mileage", "color", "doors"]
PROMOTED = find_cars()[0]["id"]
BOOKS = {
    "Jane Austen": ["Emma", "Persuasion", "Mansfield Park", "Lady Susan", "Sanditon"],
    "George Orwell": ["Animal Farm", "Burmese Days", "Coming Up for Air"],
    "Stephen King": ["Carrie", "Misery", "Cujo", "Christine"],
}


def search(url, *arguments):
    options = [part for argument in (f"source={url}", *arguments) for part in ("-a", argument)]
    return "crawl", "search", *options, "-O", "items.jsonl"


def stock_numbers(folder):
    return sorted(int(item["link"].split("=")[1]) for item in read_items(folder / "items.jsonl"))


@pytest.fixture
def dealer():
    with DemoServer(SITES["motorlot"]) as server:
        yield server


@pytest.fixture(scope="module")
def wrapper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrapper")
    result = run_scrapy("train", "cars", ROOT / "seeds/mirrors/motorlot", "--out", ".", cwd=folder)
    assert result.returncode == 0, result.stderr
    return f"wrapper={folder / 'motorlot.json'}"


def test_a_get_form_alone_gives_the_whole_database_once(scrapy, dealer, tmp_path):
    result = scrapy(*search(dealer.url))

    assert result.returncode == 0, result.stderr
    items = sorted(read_items(tmp_path / "items.jsonl"), key=lambda item: item["link"])
    assert [[item[name] for name in ATTRIBUTES] for item in items] == [
        [car[name] for name in ATTRIBUTES] for car in find_cars()
    ]
    # Every page also has a login and a contact form, and every car an order form.
    assert {(visit.method, visit.path) for visit in dealer.visits} == {
        ("GET", "/robots.txt"),
        ("GET", "/"),
        ("GET", "/search"),
    }


def test_a_post_form_takes_the_users_queries_within_limits(scrapy, dealer, wrapper, tmp_path):
    (tmp_path / "queries.txt").write_text("Ford\nLada\nFusion\nHonda\n")
    limits = ["max_pages=2", "max_queries=3"]
    result = scrapy(*search(f"{dealer.url}classic", "queries=queries.txt", wrapper, *limits))

    assert result.returncode == 0, result.stderr
    posted = [
        (v.path, v.fields["q"], v.fields["page"]) for v in dealer.visits if v.method == "POST"
    ]
    assert posted == [
        ("/classic/results", *asked)
        for asked in [("Ford", "1"), ("Ford", "2"), ("Lada", "1"), ("Fusion", "1")]
    ]
    found = {car["id"] for car in [*find_cars(q="Ford")[:12], *find_cars(q="Fusion")]}
    assert stock_numbers(tmp_path) == sorted(found | {PROMOTED})
    assert "Raise -a max_pages" in result.stderr
    assert "Raise -a max_queries" in result.stderr


def test_books_are_detected_where_the_session_holds_the_search(scrapy, serve, tmp_path):
    sessions = []

    def start_search(visit):
        sessions.append(visit.fields["q"])
        # The first time was a trial. A search that is tried again must still reach its results.
        if sessions[-1] == "Jane Austen" and sessions.count("Jane Austen") == 2:
            return Reply(status=503)
        reply = redirect("/results")
        reply.headers["Set-Cookie"] = f"search={len(sessions) - 1}"
        return reply

    def results(visit):
        author = sessions[int(visit.headers["Cookie"].split("=")[1])]
        page = int(visit.fields.get("page", 1))
        titles = BOOKS.get(author, [])
        # Its pager never ends: past the last page it shows the first again.
        shown = titles[3 * page - 3 : 3 * page] or titles[:3]
        rows = "".join(
            f"<li><h3><a href='/b/{title}'>{title}</a></h3><p>by <i>{author}</i></p>"
            f"<b>£{len(title)}.99</b></li>"
            for title in shown
        )
        return f"<ul>{rows}</ul><a href='?page={page + 1}'>Next</a>"

    form = "<form method=post action=/search><input name=q><button>Go</button></form>"
    shop = serve({"/": form, "/search": start_search, "/results": results})
    result = scrapy(*search(shop.url, "max_queries=30"))

    assert result.returncode == 0, result.stderr
    items = read_items(tmp_path / "items.jsonl")
    assert sorted((item["title"], item["author"]) for item in items) == sorted(
        (title, [author]) for author, titles in BOOKS.items() for title in titles
    )
    assert sessions.count("Jane Austen") == 3
    assert max(int(visit.fields.get("page", 1)) for visit in shop.visits) == 3


def test_a_page_without_a_search_form_is_refused_untouched(scrapy, dealer):
    result = scrapy(*search(f"{dealer.url}login", "domain=cars"))

    assert "no form that is plainly for searching" in error_of(result)
    assert [visit.path for visit in dealer.visits] == ["/robots.txt", "/login"]


def test_a_site_that_blocks_searches_is_soon_left_alone(scrapy, serve):
    site = serve({"/": "<form action=/s><input name=q></form>", "/s": Reply(status=403)})

    assert "blocked by the site" in error_of(scrapy(*search(site.url, "domain=cars")))
    assert site.paths.count("/s") == 3


def test_an_interrupted_search_resumes_with_each_car_once(tmp_path):
    is_midway, may_answer = Event(), Event()

    def pausing(visit):
        if (visit.fields.get("make"), visit.fields.get("page")) == ("Honda", "2"):
            is_midway.set()
            may_answer.wait(60)
        return SITES["motorlot"](visit)

    with DemoServer(pausing) as server:
        command = [*search(server.url, "domain=cars"), "-s", "JOBDIR=job"]
        process = start_scrapy(*command, "-L", "INFO", cwd=tmp_path)
        assert is_midway.wait(60)
        process.send_signal(signal.SIGINT)
        next(line for line in process.stderr if "Closing spider" in line)
        may_answer.set()
        assert finish(process).returncode != 0
        server.visits.clear()
        result = run_scrapy(*command, cwd=tmp_path)

    assert result.returncode == 0, result.stderr
    assert stock_numbers(tmp_path) == [car["id"] for car in find_cars()]
    assert "Ford" not in {visit.fields.get("make") for visit in server.visits}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": str(ROOT / "seeds/mirrors/motorlot")}, "cannot answer a search"),
        ({"max_pages": "0"}, "max_pages is 0"),
        ({"max_queries": "many"}, "max_queries is many"),
        ({"queries": "absent.txt"}, "Cannot read absent.txt"),
        ({"domain": "boats"}, "boats is no domain"),
    ],
)
def test_bad_arguments_are_refused_before_any_request(arguments, message):
    with pytest.raises(UserError, match=message):
        SearchSpider(**{"source": "http://127.0.0.1/", "domain": "cars"} | arguments)


@pytest.mark.parametrize("release", ["release-1", "release-2"])
def test_a_search_that_an_earlier_release_paused_resumes(dealer, tmp_path, release):
    """Its queue holds whole URLs, so the server stands in for their host as a proxy."""
    shutil.copytree(Path(__file__).with_name("jobs") / release, tmp_path / "job")
    command = [*search("http://cars.test/", "domain=cars"), "-s", "JOBDIR=job"]
    result = run_scrapy(*command, cwd=tmp_path, env={"http_proxy": dealer.url})

    assert result.returncode == 0, result.stderr
    assert "Resumed with 6 items" in result.stderr
    items = sorted(read_items(tmp_path / "items.jsonl"), key=lambda item: item["link"])
    assert [[item[name] for name in ATTRIBUTES] for item in items] == [
        [car[name] for name in ATTRIBUTES] for car in find_cars()
    ]
