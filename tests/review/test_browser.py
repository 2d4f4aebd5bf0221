"""`scrapy review` in Chromium. One review and one browser serve all of these."""

import csv
import json
import shutil
import threading
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import pytest

from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper
from redundancy_spiders.wrappers.model import Candidate, Field, Origin, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule
from tests.learning.training.library import word
from tests.review.shop import MARKUP_AS_TEXT, name, shop
from tests.support.runner import finish, start_scrapy

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = [
    pytest.mark.slow,
    pytest.mark.service,
    pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed"),
]

NO_WAITING = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]
ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@pytest.fixture(scope="module")
def review(tmp_path_factory, serve):
    folder, elsewhere = tmp_path_factory.mktemp("review"), serve({})
    site = serve(shop(elsewhere.url))
    arguments = ["--no-browser", *NO_WAITING, f"{site.url}/lamps"]
    process = start_scrapy("review", *arguments, cwd=folder)
    try:
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(
                executable_path=shutil.which("chromium"), args=ONLY_LOOPBACK
            )
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.context.grant_permissions(["clipboard-read", "clipboard-write"])
            expect.set_options(timeout=30_000)
            errors = []
            page.on("pageerror", lambda error: errors.append(error))
            address = process.stdout.readline().strip()
            frame = page.frame_locator("#stage iframe")
            yield SimpleNamespace(
                page=page, frame=frame, address=address, folder=folder, site=site, other=elsewhere
            )
            assert errors == []
    finally:
        process.terminate()
    ended = finish(process, timeout=30)
    assert (ended.returncode, ended.stdout) == (0, "")
    assert "Traceback" not in ended.stderr, ended.stderr


def field(xpath, **options):
    return Field((Rule(xpath),), **options)


def open_wrapper(review, stem, fields, location=None, records=None, **parts):
    """A wrapper that is written out, so that no test depends on what the learner would choose."""
    records = records or Records("//li", link=Rule(".//a/@href"))
    origin = Origin(str(location or f"{review.site.url}/lamps"), paged=not location)
    path = review.folder / f"{stem}.json"
    save_wrapper(
        Wrapper(stem, "records", "auto", fields, {}, records, source=origin, **parts), path
    )
    review.page.goto(f"{review.address}#{urlencode({'wrapper': path})}")
    expect(review.page.locator("#site")).to_have_text(stem)
    expect(review.page.locator("#stage iframe:not(.loading)")).to_be_visible()
    return path


def expect_columns(page, names):
    expect(page.locator("#grid .name")).to_have_text(names.split())


def cell(page, row, column):
    return page.locator(f'#grid [data-row="{row}"] [data-column="{column}"]')


def add_column(page, called):
    page.locator("#picker").get_by_label("Name").fill(called)
    page.locator("#picker .offer:enabled").first.click()
    expect(page.locator("#grid .name").last).to_have_text(called)


def test_a_learned_page_looks_like_the_site_but_can_do_nothing(review):
    page, frame = review.page, review.frame
    page.goto(review.address)
    expect(frame.locator("li[data-review-record]")).to_have_count(8)
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("li img").first).to_have_js_property("naturalWidth", 24)
    expect(frame.locator("img[data-review-missing]")).to_have_count(3)
    expect(page.locator("#page-styles")).to_have_text("1 style sheet missing")
    frame.get_by_text("Partner").click()
    expect(page.locator("#picker")).to_contain_text("This is in no record")
    page.keyboard.press("Escape")
    expect(frame.locator("h1")).to_have_text("Lamps")
    # Should markup ever slip through, the frame's own policy still holds.
    outcomes = frame.locator("body").evaluate(
        """(body, addresses) => {
            const script = Object.assign(document.createElement("script"), {text: "self.ran = 1"});
            body.append(script);
            return Promise.all([self.ran, ...addresses.map((src) => new Promise((resolve) => {
                const picture = body.appendChild(Object.assign(new Image(), {src}));
                picture.decode().then(() => resolve("shown"), () => resolve("refused"));
            }))]);
        }""",
        [f"{review.other.url}/slipped.png", f"{review.address}icon.svg"],
    )
    assert outcomes == [None, "refused", "refused"]
    assert review.other.visits == []
    assert not {"/logout", "/private/secret.svg"} & set(review.site.paths)

    page.locator("#grid").get_by_text(MARKUP_AS_TEXT).hover()
    expect(frame.locator("[data-review-lit]")).to_have_text(MARKUP_AS_TEXT)
    frame.get_by_text(name(1)).hover()
    expect(page.locator("td.lit")).to_have_text(name(1))
    page.get_by_label("Next page").click()
    expect(frame.locator("li[data-review-record]")).to_have_count(6)

    frame.locator("time").first.click()
    page.get_by_role("button", name="Take this list instead").click()
    expect(page.locator("#grid")).to_contain_text(f"{word(90)} fair")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#grid")).to_contain_text(name(0))


def test_only_the_reviews_own_page_is_answered(review):
    parts = urlsplit(review.address)

    def status(method, path, **headers):
        connection = HTTPConnection(parts.netloc)
        connection.request(method, path, "{}" if method == "POST" else None, headers)
        return connection.getresponse().status

    own = f"http://{parts.netloc}"
    assert parts.hostname == "127.0.0.1"
    assert status("GET", f"{parts.path}home") == 200
    assert [status("GET", path) for path in ("/", "/home", "/wrong/home")] == [403] * 3
    assert status("GET", f"{parts.path}home", Host=f"rebound.test:{parts.port}") == 403
    assert status("GET", f"{parts.path}home", Origin=review.site.url) == 403
    assert status("POST", f"{parts.path}open", Origin="null") == 403
    assert status("POST", f"{parts.path}open") == 403
    assert status("POST", f"{parts.path}open", Origin=own) == 400
    assert status("GET", f"{parts.path}../server.py") == 404


def test_clicks_add_and_correct_columns(review):
    page, frame, picker = review.page, review.frame, review.page.locator("#picker")
    fields = {"title": field(".//a"), "price": field("./i"), "stock": field("./u")}
    path = open_wrapper(review, "clicks", fields)

    frame.locator(".sale").first.click()
    add_column(page, "sale")
    expect(page.locator('#grid td[data-column="3"]').nth(4)).to_have_text("24.5")
    expect(cell(page, 0, 3)).to_be_empty()
    frame.locator(".maker").first.dblclick(position={"x": 8, "y": 8})
    expect(picker.get_by_label("Value")).to_have_value("Alder")
    add_column(page, "maker")
    expect(cell(page, 3, 4)).to_have_text("Damson")
    frame.locator("li img").first.click()
    add_column(page, "photo")
    expect(cell(page, 1, 5)).to_have_text(f"{review.site.url}/lamp/1.svg")
    frame.locator("li img").first.click()
    picker.get_by_role("button", name="Wider").click()
    picker.get_by_role("button", name="Link").click()
    expect(picker.get_by_label("Value")).to_have_value("/lamp/0")
    picker.get_by_role("button", name="data-shelf").click()
    expect(picker.get_by_label("Value")).to_have_value("S0")
    add_column(page, "shelf")
    expect(cell(page, 5, 6)).to_have_text("S5")

    cell(page, 3, 2).click()
    page.get_by_role("button", name="Should be empty").click()
    expect(cell(page, 7, 2)).to_be_empty()
    expect(cell(page, 6, 2)).to_have_text("8 left")
    cell(page, 1, 1).dblclick()
    frame.locator(".sale").first.click()
    picker.get_by_role("button", name="Correct this cell").click()
    expect(cell(page, 4, 1)).to_have_text("£24.50")

    page.get_by_role("button", name="Open its page").click()
    frame.locator(".shade").click()
    add_column(page, "shade")
    expect(cell(page, 5, 7)).to_have_text(word(65))
    page.get_by_role("button", name="Back to the list").click()
    expect(frame.locator("h1")).to_have_text("Lamps")
    assert load_wrapper(path).followed == ("shade",)


def test_the_keyboard_shapes_the_table_and_another_programs_change_stays(review):
    page, press = review.page, review.page.keyboard.press
    fields = {"title": field(".//a"), "price": field("./i", confidence=0.3), "n": field("./u")}
    rival = Candidate(field("./b | ./i[not(../b)]"))
    path = open_wrapper(review, "keys", fields, left_out={"offer": rival})
    expect(page.locator("#doubts .offer").first).to_contain_text("£31.00")
    page.locator("#doubts .offer", has_text="£21.50").press("Enter")
    expect(cell(page, 1, 1)).to_have_text("£21.50")
    expect(page.locator("#doubts")).to_be_hidden()

    cell(page, -1, 0).press("F2")
    page.keyboard.type("Lamp name\n")
    expect_columns(page, "lamp_name price n")
    press("Shift+ArrowRight")
    expect_columns(page, "price lamp_name n")
    for key in ("ArrowLeft", "Enter"):
        press(key)
    page.get_by_label("Type").select_option("money")
    expect(cell(page, 1, 0)).to_have_text("21.5")
    for key in ("End", "Delete"):
        press(key)
    expect_columns(page, "price lamp_name")
    press("Control+z")
    expect_columns(page, "price lamp_name n")
    press("Control+Shift+z")
    page.get_by_role("button", name="+ n ").press("Enter")
    expect_columns(page, "price lamp_name n")
    cell(page, -1, 2).drag_to(cell(page, -1, 0))
    expect_columns(page, "n price lamp_name")
    page.locator("#stage").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        press(key)
    expect(page.locator("#picker .offer").first).to_be_focused()
    press("Enter")
    expect_columns(page, "n price lamp_name maker")

    cell(page, -1, 0).press("F2")
    page.keyboard.type("price\n")
    expect(page.locator("#toast")).to_contain_text("Two columns would be called price")
    Scraper.load(path).rename(maker="brand").save()
    cell(page, -1, 0).press("Delete")
    expect_columns(page, "price lamp_name brand")
    page.reload()
    expect_columns(page, "price lamp_name brand")
    assert list(load_wrapper(path).attributes) == ["price", "lamp_name", "brand"]
    path.write_text("{ half of an edit")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#toast")).to_contain_text("is not valid JSON")
    with page.expect_response("**/step?*"):
        cell(page, -1, 0).press("Delete")
    assert path.read_text() == "{ half of an edit"


def test_a_crawl_can_be_stopped_and_its_files_downloaded(review):
    page, pages, may_answer = review.page, review.site.site, threading.Event()
    open_wrapper(review, "crawled", {"title": field(".//a")})
    second = pages["/lamps?page=2"]
    pages["/lamps?page=2"] = lambda visit: may_answer.wait(30) and second
    page.get_by_role("button", name="Get all rows").click()
    expect(page.locator("#crawl-state")).to_have_text("8 rows from 1 page")
    with page.expect_response("**/stop?*"):
        page.locator("#crawl-stop").click()
    threading.Timer(0.6, may_answer.set).start()  # The crawl looks for a stop five times a second.
    expect(page.locator("#crawl")).to_contain_text("The files hold only the rows so far")

    page.get_by_role("button", name="Crawl again").click()
    expect(page.locator("#crawl-title")).to_have_text("Your table is ready")
    files = {}
    for label in ("Excel", "CSV", "JSON"):
        with page.expect_download() as started:
            page.get_by_role("link", name=label).click()
        files[started.value.suggested_filename] = started.value.path().read_bytes()
    titles = list(map(name, range(14)))
    assert [row["title"] for row in json.loads(files["crawled.json"])] == titles
    rows = csv.DictReader(files["crawled.csv"].decode("utf-8-sig").splitlines())
    assert [row["title"] for row in rows] == titles
    assert files["crawled.xlsx"].startswith(b"PK")
    page.get_by_role("button", name="Copy").click()
    command = page.evaluate("navigator.clipboard.readText()")
    assert command.startswith(f"scrapy crawl site -a wrapper={review.folder}/crawled.json")
    page.keyboard.press("Escape")


def test_json_is_a_tree_and_a_long_table_is_drawn_in_part(review):
    page, source = review.page, review.folder / "stock.data"
    lamps = [{"id": n, "size": {"height": n + 10}} for n in range(300)]
    source.write_text(json.dumps({"lamps": lamps}))
    records = Records(data="application/json", path=("lamps",))
    open_wrapper(review, "tree", {"id": Field((Rule(path=("id",)),))}, source, records)
    review.frame.get_by_text("11", exact=True).first.click()
    add_column(page, "height")
    cell(page, 0, 0).press("Control+End")
    expect(cell(page, 299, 1)).to_be_focused()
    expect(review.frame.locator("[data-review-lit]")).to_have_text("309")
    assert page.locator("#grid tr").count() < 100

    page.get_by_label("Start page").click()
    expect(page.locator("#saved")).to_contain_text("id · height")
    page.get_by_label("Address").fill("no/such/folder")
    page.keyboard.press("Enter")
    expect(page.locator("#home-error")).to_contain_text("There is no file or folder")
