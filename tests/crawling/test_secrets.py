"""Keys in addresses, and secrets that pages repeat."""

import gzip
import json
import socket

import pytest
from scrapy.settings import Settings

from redundancy_spiders.crawling.sample_cache import sample_cache
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.learning.sampling.visits import Fetched
from redundancy_spiders.sites.sources.address_keys import AddressKeys
from redundancy_spiders.sites.sources.passwords import masked, shown_setting
from tests.support.runner import error_of, read_items
from tests.support.server import Reply, redirect

KEY = "Zx81-q0Lm3Tt7w"


@pytest.mark.parametrize(
    "field", ["api_key=demo", "X-Api-Key=a", "accessToken=a", f"key={KEY}", f"share_token={KEY}"]
)
def test_a_key_is_masked(field):
    name = field.partition("=")[0]
    assert masked(f"https://u:p@a.test/?{field}&q=1") == f"https://a.test/?{name}=...&q=1"


@pytest.mark.parametrize(
    "field", ["key=price", "key=red-orchard-1962", "auth=Dickens", f"pageToken={KEY}", f"id={KEY}"]
)
def test_other_fields_stay(field):
    assert masked(f"https://a.test/?{field}") == f"https://a.test/?{field}"


def test_a_key_goes_to_its_own_site_and_never_in_the_clear():
    pages = [f"https://b.test/?key={KEY}{number}" for number in (1, 2)]
    keys = AddressKeys(["https://a.test/?api_key=k", *pages])
    assert keys.added_to("https://a.test/x?page=2") == "https://a.test/x?page=2&api_key=k"
    assert keys.added_to("https://a.test/x?api_key=&q=1") == "https://a.test/x?q=1&api_key=k"
    for url in ("http://a.test/", "https://b.test/", "https://a.test/robots.txt"):
        assert keys.added_to(url) == url
    assert list(map(keys.taken_from, pages)) == pages


def test_a_key_in_the_address_is_sent_and_written_nowhere(scrapy, serve, tmp_path):
    def api(visit):
        if visit.fields.get("api_key") != KEY:
            return Reply(status=401 if visit.path != "/robots.txt" else 404)
        if visit.path == "/v1/lamps":
            return redirect(f"/v2/lamps?api_key={KEY}")
        page = int(visit.fields.get("page", 1))
        lamps = [
            {"name": f"Lamp {n}", "price": 7 * n, "url": f"{site.url}/lamp/{n}?api_key={KEY}"}
            for n in range(6 * page, 6 * page + 6)
        ]
        after = f"{site.url}/v2/lamps?api_key={KEY}&page=2" if page == 1 else None
        body = gzip.compress(json.dumps({"for": KEY, "results": lamps, "next": after}).encode())
        return Reply(body, headers={"Content-Type": "application/json", "Content-Encoding": "gzip"})

    site = serve(api)
    start, saving = f"{site.url}/v1/lamps?api_key={KEY}", ["-O", "a.jsonl", "-s", "STORE=a.db"]
    results = [scrapy("table", start, *saving, "-L", "DEBUG")]
    wrapper = f"wrapper={next(tmp_path.glob('output/*/*/*.json'))}"
    assert "needs its api_key" in error_of(scrapy("crawl", "site", "-a", wrapper))
    results.append(scrapy("crawl", "site", "-a", wrapper, "-a", f"source={start}", *saving))
    assert [result.returncode for result in results] == [0, 0]
    assert len(read_items(tmp_path / "a.jsonl")) == 12
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"q0Lm3Tt7w" not in bytes(path) + content, path
    assert not any(KEY in result.stdout + result.stderr for result in results)


def test_a_cached_sample_is_one_accounts_and_loses_only_its_login(tmp_path):
    def cache(session, start="https://a.test/"):
        cookies = f"Cookie: sid={session}; lang=english; shop=5f2b9c01d7e3"
        return sample_cache(start, Settings({"SAMPLES_DIR": tmp_path}), {"headers": cookies})

    url, html = "https://a.test/english/5f2b9c01d7e3/", "<a href='/english/5f2b9c01d7e3/?s={}'>"
    first = cache("ann-77")
    first.put(url, Fetched(url, html.format("ann-77")))
    first.save()
    assert cache("ann-77")[url] == Fetched(url, html.format(""))
    assert b"5f2b" not in gzip.decompress(next(tmp_path.iterdir()).read_bytes())
    assert url not in cache("bob-78")
    assert url not in cache("ann-77", "https://bob:pw@a.test/")


@pytest.mark.parametrize(
    "store",
    [
        "postgresql://ann:a/hunter2@127.0.0.1:{port}/items",
        "postgresql://ann@127.0.0.1:{port}/items?sslpassword=hunter2",
        "postgresql://ann@127.0.0.1:{port}/items;Password=hunter2",
        "postgresql://ann@127.0.0.1:{port}/items?sslmode=require;password=hunter2",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_stores_password_is_never_printed(store):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        store = store.format(port=closed.getsockname()[1])
        with pytest.raises(UserError) as refusal:
            connect(store)
    assert "hunter2" not in str(refusal.value) + shown_setting(f"STORE={store}")
    assert shown_setting("STORE=sqlite:///keys.db") == "STORE=sqlite:///keys.db"
