"""A live demo site, its HTTrack mirror and the mirror without its cache give the same items."""

import re
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest

from redundancy_spiders.sites.sources import locate
from seeds.demo import PORTS, SITES, DemoServer
from seeds.demo.server import Visit
from seeds.demo.sites import PROJECTS
from tests.support.runner import ROOT, read_items

MIRRORS = ROOT / "seeds/mirrors"


# Between them: URLs with a query and without an ending, UTF-8 and Latin-1.
@pytest.mark.parametrize("site", ["telona", pytest.param("reelguide", marks=pytest.mark.slow)])
def test_every_form_of_a_site_gives_the_same_items(site, scrapy, tmp_path):
    def crawl(source):
        result = scrapy(
            "crawl", "movies", "-a", f"site={site}", "-a", f"source={source}", "-O", "items.jsonl"
        )
        assert result.returncode == 0, result.stderr
        return read_items(tmp_path / "items.jsonl")

    trained = scrapy("train", "movies", MIRRORS / site)
    assert trained.returncode == 0, trained.stderr
    shutil.copytree(MIRRORS / site, tmp_path / "bare", ignore=shutil.ignore_patterns("hts-*"))

    mirrored = crawl(MIRRORS / site)
    with DemoServer(SITES[site]) as server:
        live = crawl(server.url)
    for item in live:
        item["url"] = item["url"].replace(server.url, f"http://127.0.0.1:{PORTS[site]}/")

    assert [(item["title"], item["director"], item["year"]) for item in mirrored] == [
        (film["title"], film["director"], int(film["year"])) for film in SITES[site].entries
    ]
    assert live == mirrored
    assert crawl(tmp_path / "bare") == mirrored
    assert "/admin/" not in [visit.path for visit in server.visits]


@pytest.mark.parametrize("site", SITES)
def test_a_mirror_holds_what_its_site_serves_today(site):
    """If this fails, run `make mirrors`."""
    mirror = locate(str(MIRRORS / site))
    urls = list(mirror.urls())
    assert len(urls) >= 10
    for url in map(urlsplit, urls):
        page = SITES[site](Visit("GET", url.path, dict(parse_qsl(url.query))))
        assert mirror.get(url.geturl()).body == page.body


def test_the_mirrors_stay_small():
    assert sum(path.stat().st_size for path in MIRRORS.rglob("*") if path.is_file()) < 1_000_000


def test_each_label_of_a_fact_sheet_gives_all_its_values_and_no_others(scrapy, tmp_path):
    assert scrapy("train", "forge", MIRRORS / "codeharbor").returncode == 0
    assert scrapy("crawl", "forge", "-a", "site=codeharbor", "-O", "items.jsonl").returncode == 0

    names = ["category", "development_status", "intended_audience", "license"]
    read = {
        item["name"]: [item[name] or [] for name in names]
        for item in read_items(tmp_path / "items.jsonl")
    }
    true = {each["name"]: [each[name] for name in names] for each in PROJECTS}
    assert len(read) == 19
    assert read == {name: true[name] for name in read}


def test_a_number_is_not_offered_again_with_its_unit(scrapy):
    result = scrapy("table", MIRRORS / "motorlot")
    assert re.findall(r"Left out: (\w+)", result.stdout + result.stderr)[0] == "year"
