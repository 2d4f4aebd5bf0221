import asyncio
import json
import threading

import pytest
from msgspec.structs import replace

from redundancy_spiders import Scraper, UserError, load_wrapper
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper.files import Conflict
from redundancy_spiders.wrappers.model import UNEXPLAINED, Candidate
from tests.scraper.board import board, card, job, name_of, tile
from tests.support.server import Server

NO_WAITING = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}


@pytest.fixture
def page(tmp_path):
    (path := tmp_path / "board.html").write_text(board(), "utf-8")
    return path


@pytest.fixture
def jobs(page, tmp_path):
    """A saved scraper whose columns have the names that `job` gives them."""
    scraper = Scraper.learn(page, path=tmp_path / "jobs.json")
    scraper.rename({name_of(scraper.columns, value): name for name, value in job(0).items()})
    scraper.save()
    return scraper


def cells(scraper):
    return [[(name, row[name]) for name in scraper.wrapper.attributes] for row in scraper.rows]


def test_columns_are_dropped_taken_back_renamed_ordered_and_retyped(jobs, page):
    ids, before = {each.name: each.id for each in jobs.columns}, jobs.wrapper
    assert set(ids.values()) <= {each.id for each in Scraper.learn(page).columns}
    jobs.drop("town").rename(title="company", company="title")
    assert (jobs.left_out[0].id, jobs.left_out[0].values[0]) == (ids["town"], "Leeds")
    jobs.add(ids["town"], "Where").keep("pay:text,where,company")
    assert cells(jobs)[1] == [
        ("pay", "£21,750"),
        ("where", "Bristol"),
        ("company", job(1)["title"]),
    ]
    assert [each.id for each in jobs.columns] == [ids["pay"], ids["town"], ids["title"]]
    assert list(jobs.preview())[:3] == ["pay", "where", "company"]
    assert Page.parse("", jobs._repr_html_()).root.findtext(".//tbody/tr/td") == "£21,000"
    assert jobs.restore(before).rows[1]["pay"] == 21_750


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda jobs: jobs.drop("town", "compny"), "Did you mean company"),
        (lambda jobs: jobs.drop("link"), "every crawl fills it in"),
        (lambda jobs: jobs.drop(*jobs.wrapper.attributes), "No column would be left"),
        (lambda jobs: jobs.rename(town="pay"), "Two columns would be called pay"),
        (lambda jobs: jobs.rename(town="url"), "a crawl fills that in"),
        (lambda jobs: jobs.keep("title,town:money"), "No value of town can be read as money"),
        (lambda jobs: jobs.keep("pay:mony"), "Did you mean 'money'"),
        (lambda jobs: jobs.keep("pay:float"), "names no type"),
        (lambda jobs: jobs.choose_list(9), "There is no list 9"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(jobs, change, cause):
    before = jobs.wrapper
    with pytest.raises(UserError, match=cause):
        change(jobs)
    assert jobs.wrapper is before


def test_the_shape_outlives_learning_correcting_a_redesign_and_a_repair(jobs, page):
    jobs.rename(company="firm").keep("pay:text,firm,title").save()
    shaped = cells(jobs)
    jobs.correct(page, firm=job(2)["company"])
    jobs.save()
    assert cells(Scraper.learn(page, path=jobs.path)) == shaped

    page.write_text(board(design=tile), "utf-8")
    assert cells(Scraper.learn(page, path=jobs.path)) == shaped
    repaired = Scraper.load(jobs.path)
    assert repaired.repair()
    repaired.save()
    again = Scraper.learn(page, path=jobs.path)
    assert cells(repaired) == cells(again) == shaped
    assert again.add("town").rows[0]["town"] == "Leeds"


def test_a_correction_may_name_a_column_that_was_left_out(jobs, page):
    jobs.drop("town").correct(page, title=job(1)["title"], town=job(1)["town"])
    assert [row["town"] for row in jobs.rows[:2]] == [job(0)["town"], job(1)["town"]]
    assert "town" not in jobs.wrapper.left_out


@pytest.mark.parametrize(
    "settle",
    [
        lambda jobs, page: jobs.add("town"),
        lambda jobs, page: jobs.correct(page, title=job(1)["title"], place=job(1)["town"]),
    ],
)
def test_the_doubt_about_unexplained_text_goes_once_a_column_has_it(jobs, page, settle):
    town = Candidate(replace(jobs.wrapper.attributes["town"], evidence=(UNEXPLAINED,)))
    jobs.drop("town").change(lambda wrapper: replace(wrapper, left_out={"town": town})).save()
    assert "in no column. It is left out as town ('Leeds')" in jobs.doubts[0]
    settle(jobs, page)
    assert Scraper.load(jobs.save()).doubts == []


def test_a_type_that_empties_cells_is_a_doubt(jobs, page):
    page.write_text(board().replace("£21,750", "Negotiable"), "utf-8")
    scraper = Scraper.load(jobs.path).retype("pay", "number")
    assert "pay loses 1 of its sampled values, such as 'Negotiable'" in scraper.doubts[-1]


def test_columns_that_are_newly_asked_for_win_over_an_earlier_choice(page, tmp_path):
    def learn(columns):
        return Scraper.learn(page, columns=columns, path=tmp_path / "jobs.json")

    learn("title,company,town").rename(company="firm").keep("firm,title").save()
    assert list(learn("title,company,town").wrapper.attributes) == ["firm", "title"]
    assert list(learn("town,company").wrapper.attributes) == ["town", "firm"]


def test_another_table_in_the_same_file_takes_no_shape_and_loses_no_work(jobs, tmp_path):
    jobs.keep("title,town,pay").save()
    rows = "".join(f"<tr><td>{job(n)['title']}<td>{n % 4 + 7}<td>{n + 1990}" for n in range(12))
    (other := tmp_path / "other.html").write_text(f"<table><tr><th>Title<th>Days<th>Year{rows}")
    Scraper.learn(other, path=jobs.path).save()
    assert set(load_wrapper(jobs.path).attributes) == {"title", "days", "year"}
    assert load_wrapper(jobs.path.with_name("jobs.json.old")) == jobs.wrapper


def test_a_save_keeps_what_another_scraper_saved_or_refuses(jobs):
    other, before = Scraper.load(jobs.path), jobs.wrapper
    other.rename(company="firm").save()
    assert jobs.is_outdated
    jobs.drop("town").save()
    assert {"firm", "town"} & set(load_wrapper(jobs.path).attributes) == {"firm"}

    saved = jobs.path.read_bytes()
    for change in (lambda: other.rename(town="place"), lambda: other.restore(before)):
        change()
        with pytest.raises(Conflict):
            other.save()
    assert jobs.path.read_bytes() == saved
    assert other.reload().wrapper == jobs.wrapper


def test_without_its_pages_a_wrapper_still_shows_and_changes_its_rows(jobs, page):
    jobs.drop("town").save()
    page.unlink()
    alone = Scraper.load(jobs.path).keep("town,pay")
    assert cells(alone)[:2] == [[("town", job(n)["town"]), ("pay", job(n)["pay"])] for n in (0, 1)]


def test_another_list_is_chosen_and_stays_chosen(jobs, page):
    fairs = next(each for each in jobs.lists if "fair" in each.values[0])
    Scraper.load(jobs.path).choose_list(fairs.number).save()
    assert "town" in load_wrapper(jobs.path.with_name("jobs.json.old")).attributes
    again = Scraper.learn(page, path=jobs.path)
    assert [row["link"][-6:] for row in again.rows] == [f"fair/{n}" for n in range(5)]
    assert 1 in [each.number for each in again.lists]


def test_a_cell_knows_its_element_or_its_path(jobs, tmp_path):
    assert [each.text for each in jobs.place(3, "town").elements] == ["Cardiff"]
    assert jobs.place(3).elements == (jobs.pages[0].root.xpath("//li")[3],)

    (api := tmp_path / "api.json").write_text(json.dumps({"hits": list(map(job, range(12)))}))
    scraper = Scraper.learn(api)
    assert scraper.place(3, name_of(scraper.columns, "Leeds")).paths == ((0, "hits", 3, "town"),)


def test_a_live_site_is_learned_as_it_is_now_and_its_crawl_can_be_stopped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    design, stop, told = card, threading.Event(), []

    def endless(visit):
        if visit.path == "/jobs" and visit.headers["X-Key"] == "open":
            number = int(visit.target.partition("=")[2] or 0)
            more = f'<a rel="next" href="/jobs?page={number + 1}">Next</a>'
            return board(range(12 * number, 12 * number + 12), design) + more
        return None

    def watch(progress):
        told.append(progress)
        if progress.rows > 60:
            stop.set()

    async def notebook(url):
        return Scraper.learn(url, headers={"X-Key": "open"}, settings=NO_WAITING, on_progress=watch)

    with Server(endless) as server:
        asyncio.run(notebook(f"{server.url}/jobs"))
        design = tile
        server.visits.clear()
        scraper = asyncio.run(notebook(f"{server.url}/jobs"))
        scraper.rename({name_of(scraper.columns, "Leeds"): "where"})
        frame = scraper.crawl(on_progress=watch, stop=stop)
    assert len(frame) > 60
    assert list(frame["where"][:48]) == [job(n)["town"] for n in range(48)]
    assert [visit.target for visit in server.visits].count("/jobs") == 1
    assert any("learning" in each.message for each in told)
