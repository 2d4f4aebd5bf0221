import signal
from threading import Event

from openpyxl import load_workbook

from redundancy_spiders.tables.reading import read_table
from tests.support.runner import error_of, finish, start_scrapy

FEEDS = ["f.csv", "f.json", "f.jsonl", "f.xlsx"]


def outputs(option, names):
    return [argument for name in names for argument in (option, name)]


def test_every_format_reads_back_unchanged_and_runs_no_formula(scrapy, crawl_arguments, tmp_path):
    result = scrapy(*crawl_arguments(), *outputs("-O", FEEDS))
    assert result.returncode == 0, result.stderr
    tables = [read_table(tmp_path / name) for name in FEEDS]
    assert tables[0].names == ["url", "site", "title", "genre", "year", "price", "_price_currency"]
    assert sorted(tables[0].values("title")) == ["1917", "=Amélie|2"]
    assert all(table.rows == tables[0].rows for table in tables)
    assert r"shop,'=Amélie\|2,War|Drama,1979,9.5,€" in (tmp_path / "f.csv").read_text("utf-8")
    sheet = load_workbook(tmp_path / "f.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert (sheet["C2"].value, sheet["D2"].value) == (1979, 9.5)
    assert not list(tmp_path.glob("*partial*"))


def test_a_crawl_without_items_leaves_the_earlier_feed(scrapy, crawl_arguments, tmp_path):
    (tmp_path / "f.csv").write_text("earlier")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "a.html").write_text("<p>Nothing here")
    error_of(scrapy(*crawl_arguments("other"), *outputs("-O", FEEDS)))
    assert [path.read_text() for path in tmp_path.glob("f.*")] == ["earlier"]


def test_an_unwritable_feed_is_refused_before_any_request(scrapy, crawl_arguments, serve):
    server = serve({})
    result = scrapy(*crawl_arguments(server.url), "-O", "shop.json/f.csv")
    assert "Cannot write shop.json/f.csv" in error_of(result)
    assert not server.visits


def test_an_interrupted_job_resumes_with_each_item_once(
    scrapy, crawl_arguments, serve, film_page, tmp_path
):
    titles = [f"Film {number}" for number in range(40)]
    reached, signalled = Event(), Event()

    def site(visit):
        if visit.path == "/":
            return film_page("Home") + "".join(f"<a href=/film/{n}>more</a>" for n in range(40))
        if len(server.visits) > 10:
            reached.set()
            signalled.wait(60)
        number = visit.path.removeprefix("/film/")
        return film_page(titles[int(number)]) if number.isdigit() else None

    server = serve(site)
    (tmp_path / "f.csv").write_text("title\nEarlier\n")
    command = [*crawl_arguments(server.url), "-s", "JOBDIR=job", *outputs("-o", FEEDS)]
    process = start_scrapy(*command, cwd=tmp_path, env={})  # A real start and exit.
    assert reached.wait(120)
    process.send_signal(signal.SIGINT)
    signalled.set()
    error_of(finish(process))
    assert (tmp_path / "f.csv").read_text() == "title\nEarlier\n"
    assert 0 < len(read_table(tmp_path / "f.partial.xlsx").rows) < len(titles)

    result = scrapy(*command)
    assert result.returncode == 0, result.stderr
    for name in FEEDS:
        expected = [*titles, "Home", *(["Earlier"] if name == "f.csv" else [])]
        assert sorted(read_table(tmp_path / name).values("title")) == sorted(expected)
    assert not list(tmp_path.glob("*partial*"))
