import json
import re
import shlex
import signal
from collections import Counter
from email.message import Message

import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.files import load_wrapper
from tests.learning.training.shop import PRODUCTS, shop
from tests.support.runner import error_of, finish, read_items, start_scrapy
from tests.support.server import Server, Visit


def expected(products):
    return sorted((product.name, product.price) for product in products)


def test_a_shops_home_page_gives_each_product_once_with_the_price_to_pay(scrapy, tmp_path):
    with Server(shop) as server:
        result = scrapy("table", server.url, "-O", "products.jsonl")
        assert result.returncode == 0, result.stderr
        rows = read_items(tmp_path / "products.jsonl")
        assert sorted((row["title"], row["price"]) for row in rows) == expected(PRODUCTS)
        asked = Counter(visit.target for visit in server.visits)
        assert set(asked.values()) == {1}
        assert not [target for target in asked if "cart" in target]
        assert f"scrapy table {server.url}/journal/" in result.stdout
        assert len(list(tmp_path.glob("output/tables/*/report.html"))) == 1

        server.visits.clear()
        preview = scrapy("table", server.url)
        assert (preview.returncode, server.visits) == (0, [])
        assert sum(product.name in preview.stdout for product in PRODUCTS) >= 8


def test_a_list_gives_its_own_records_and_nothing_else_is_requested(scrapy):
    with Server(shop) as server:
        url = f"{server.url}/garden/"
        result = scrapy("table", url, "--columns", "name,price:money,isbn", "-o", "-:jsonl")
        pages = [visit.target for visit in server.visits]
        again = scrapy(*shlex.split(result.stderr.splitlines()[-1])[1:])
        limited = scrapy(
            "table", url, "--limit", 7, "-o", "-:jsonl", "-a", "headers=X-Key: s3cretvalue"
        )
    items = list(map(json.loads, result.stdout.splitlines()))
    rows = sorted((item["name"], item["price"]) for item in items)
    assert rows == expected(p for p in PRODUCTS if "Garden" in p.categories)
    assert again.stdout == result.stdout
    assert pages == ["/robots.txt", "/garden/", "/garden/?page=2", "/garden/?page=3"]
    assert re.search("^(Not found|Doubtful).*isbn", result.stderr, re.MULTILINE)
    assert len(limited.stdout.splitlines()) == 7
    assert "s3cretvalue" not in limited.stderr
    host = server.url.removeprefix("http://")
    assert set(re.findall(r"^(127\S+): ", limited.stderr, re.MULTILINE)) == {host}


def test_a_followed_list_is_shown_within_20_requests_and_without_related_boxes(scrapy, tmp_path):
    with Server(shop) as server:
        result = scrapy("table", f"shop={server.url}/all.html", "--follow", "--out", "out")
    assert result.returncode == 0, result.stderr
    assert len(server.visits) <= 20
    wrapper = load_wrapper(tmp_path / "out/shop.json")
    page = shop(Visit("GET", "/oak-ladle.html", Message(), b""))
    root = Page.parse(server.url, page).root
    rules = (rule for name in wrapper.followed for rule in wrapper.attributes[name].rules)
    values = {value for rule in rules for value in rule.apply(root)}
    assert "HS-4594" in values
    assert values.isdisjoint(root.xpath("//section[@class='related']//text()"))


def test_one_saved_list_gives_its_rows_and_a_doubt_gives_a_question(scrapy, tmp_path):
    towns = "Leeds Bristol Glasgow Cardiff Derby Exeter".split()
    rows = (
        f'<li><h3><a href="/{each.slug}">{each.name}</a></h3><b>£{each.price}</b>'
        f"<i>{towns[each.number % 6]}</i> <u>{towns[each.number % 5]}</u></li>"
        for each in PRODUCTS[:12]
    )
    (tmp_path / "saved.html").write_text(f"<h1>Stock</h1><ul>{''.join(rows)}</ul>", "utf-8")
    result = scrapy("table", "saved.html", "--columns", "name,price:money,town", "-O", "t.jsonl")
    items = read_items(tmp_path / "t.jsonl")
    assert sorted((item["name"], item["price"]) for item in items) == expected(PRODUCTS[:12])
    question = re.search(r"town: is it .*\n +scrapy (fix .*)", result.stdout)
    assert scrapy(*shlex.split(question[1])).returncode == 0


def test_a_site_without_records_is_refused_with_the_reason(scrapy, tmp_path):
    names = ("about", "terms", "contact", "press", "jobs")
    menu = "".join(f'<li><a href="/{name}">{name.title()}</a></li>' for name in names)
    site = {
        f"/{name}": f"<nav><ul>{menu}</ul></nav><h1>Our {name}</h1><p>Ask us about {name}.</p>"
        for name in ("", *names)
    }
    with Server(site) as server:
        result = scrapy("table", server.url, "-O", "rows.csv")
    assert "None of the 6 pages read lists records" in error_of(result)
    assert not (tmp_path / "rows.csv").exists()
    assert not (tmp_path / "output").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["nowhere"], "no file or folder at nowhere"), ([".", "--like", "b.html"], "no page b.html")],
)
def test_bad_input_names_its_cause(scrapy, tmp_path, arguments, cause):
    (tmp_path / "a.html").write_text("<p>A page</p>")
    assert cause in error_of(scrapy("table", *arguments))


def test_ctrl_c_ends_a_sample_at_once(tmp_path):
    def interrupting(visit):
        if visit.path == "/":
            process.send_signal(signal.SIGINT)
        return shop(visit)

    with Server(interrupting) as server:
        process = start_scrapy("table", server.url, "-O", "rows.csv", cwd=tmp_path)
        result = finish(process, timeout=60)
    assert (result.returncode, "Traceback" in result.stderr) == (130, False)
    assert not (tmp_path / "rows.csv").exists()
