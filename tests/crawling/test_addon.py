from tests.crawling.films import film_site, write_wrapper
from tests.support.runner import read_items

SETTINGS = """
SPIDER_MODULES = ["their_spider"]
ADDONS = {"redundancy_spiders.addon.Addon": 0}
WRAPPER = "wrapper.json"
ITEM_PIPELINES = {"their_spider.Shout": 300}
"""
SPIDER = """
import scrapy

class Theirs(scrapy.Spider):
    name = "theirs"

    async def start(self):
        yield scrapy.Request(self.home)

    def parse(self, response):
        if response.url == self.home:
            yield {"url": response.url, "title": "their own"}
            yield from response.follow_all(css="a")

class Shout:
    def process_item(self, item):
        return item | {"title": item["title"].upper()}
"""


def test_one_line_gives_another_projects_spider_whole_items(tmp_path, serve, scrapy):
    (tmp_path / "their_settings.py").write_text(SETTINGS)
    (tmp_path / "their_spider.py").write_text(SPIDER)
    write_wrapper(tmp_path / "wrapper.json")
    home = serve(film_site(2)).url + "/"
    result = scrapy(
        *("crawl", "theirs", "-a", f"home={home}", "-O", "items.jsonl"),
        *("-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"),
        env={"SCRAPY_SETTINGS_MODULE": "their_settings"},
    )
    assert "ERROR" not in result.stderr
    assert read_items(tmp_path / "items.jsonl") == [
        {"url": home, "title": "THEIR OWN"},
        {"url": f"{home}film/0", "site": "films", "title": "FILM 0", "year": 1900},
        {"url": f"{home}film/1", "site": "films", "title": "FILM 1", "year": 1901},
    ]
