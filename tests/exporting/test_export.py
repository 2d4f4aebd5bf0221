import ast
import json

import pytest

from benchmarks.exporting import complaints, imported
from redundancy_spiders.exporting.spider import libraries_of, spider_source, unformatted_source
from redundancy_spiders.library import extract
from redundancy_spiders.values.types import TYPES
from redundancy_spiders.wrappers.files import parse_wrapper
from tests.support.runner import ROOT, error_of, finish, read_items, run_scrapy, start_scrapy
from tests.support.server import Reply, Server, redirect

URL = "http://shop.test/lamps/"
PAGE = """
<script type="application/ld+json">{"@type": "Product", "sku": "L-1",}</script>
<script id="__NUXT_DATA__" type="application/json">[{"shade": 1}, "linen"]</script>
<script>self.__next_f.push([1, "1:[\\"$\\",\\"$L2\\",null,{\\"bulb\\":\\"E27\\"}]\\n"])</script>
<script>window.state = {lamps: [{name: "Arc", kind: "floor"}, {name: "Dot", kind: "desk"}]}</script>
<h1 data-stock='{"left": 4}'>Arc lamp</h1>
<p id="price"><del>$20</del> $12<sup>10</sup></p>
<p id="all">3 mai 2021, 5 €, 2h, 30 cm, 2 kg, 9780306406157, +44 20 7946 0000, http://a.test/b</p>
<img src="blank.gif" data-src="arc.jpg">
<article><p>Bright.</p><aside>Share</aside><p>Tall.</p></article>
<!-- <ul><li>Hidden</li></ul> -->
<table>
<tr><td rowspan="2">Brass</td><td><a href="1">Small</a></td></tr>
<tr><td><a href="2">Large</a></td></tr>
</table>
<dl><dt>Height</dt><dd>2 m</dd><dt>Cable</dt><dd>3 m</dd></dl>
"""


def field(xpath=".", type="text", **rule):
    return {"rules": [{"xpath": xpath, **rule}], "type": type}


def document(attributes, **others):
    named = {"format": 2, "site": "shop", "domain": "lamps", "method": "test"}
    return json.dumps(named | {"attributes": attributes} | others)


def wrapper(attributes, **others):
    return parse_wrapper(document(attributes, **others), "shop.json")


PLAIN = {"name": field("//h1")}
PAIR = {"label": field("dt"), "value": field("dd")}
WRAPPERS = {
    "as seen": wrapper(
        {
            "price": field("//p[1]", "money", as_seen=True),
            "photo": field("//img", "url", as_seen=True),
        }
    ),
    "long text": wrapper({"story": field("//article", paragraphs=True, leave_out="aside")}),
    "comments": wrapper({"note": field("//li", data="comments"), **PLAIN}),
    "linked data": wrapper({"sku": field(data="ld+json", path=["sku"])}),
    "other data": wrapper(
        {
            "shade": field(data="nuxt", path=["shade"]),
            "bulb": field(data="next", path=["bulb"]),
            "left": field(type="number", data="@data-stock", path=["left"]),
            "desk": field(
                data="window.state", path=["lamps", {"key": "kind", "value": "desk"}, "name"]
            ),
        }
    ),
    "JSON records": wrapper(
        {"name": field(path=["name"])}, records={"data": "window.state", "path": ["lamps"]}
    ),
    "grid": wrapper(
        {"metal": field("td[1]")},
        records={"xpath": "//tr", "grid": True, "link": {"xpath": ".//@href"}},
    ),
    "rows": wrapper(PAIR, records={"xpath": "//dt", "rows": 2}),
    "groups": wrapper(
        {
            "sizes": {"records": {"xpath": "//tr"}, "fields": {"size": field(".//a")}},
            "specs": {"type": "pairs", "records": {"xpath": "//dt", "rows": 2}, "fields": PAIR},
        }
    ),
    "implied": wrapper(
        PLAIN | {"room": {"implied": {"by": "name", "table": {"Hall": ["arc lamp"]}}}}
    ),
    "types": wrapper({name + "_value": field("//p[@id='all']", name) for name in TYPES}),
}


@pytest.mark.parametrize("name", WRAPPERS)
def test_a_spider_gives_the_librarys_items_and_is_clean(name):
    source = spider_source(WRAPPERS[name])
    items = imported(source).extract(PAGE, URL)
    assert items == extract(WRAPPERS[name], PAGE, URL)
    assert items
    assert all(item[attribute] for item in items for attribute in WRAPPERS[name].attributes)
    assert "redundancy_spiders" not in source
    assert complaints(source, "--isolated") == ""
    assert complaints(source, f"--config={ROOT / 'pyproject.toml'}") == ""


def test_a_spider_has_its_selectors_first_and_only_the_helpers_that_it_needs():
    source = spider_source(wrapper(PLAIN))
    assert '"name": Field(rules=(Rule("//h1"),))' in "".join(source.splitlines()[:50])
    for unneeded in ("chompjs", "seen_text", "TextStep", "Records", "to_number", "implied:"):
        assert unneeded not in source
    assert libraries_of(source) == ["scrapy"]
    assert "nuxt." not in unformatted_source(WRAPPERS["linked data"])
    libraries = libraries_of(unformatted_source(WRAPPERS["types"]))
    assert libraries == ["scrapy", "dateparser", "price-parser"]


def test_text_from_pages_stays_a_literal():
    text = "\"\"\"'''\\\nimport os\n\u2028\u202e engine.extract {x} = {}  # Filled in: name"
    steps = [{"step": "before", "text": text}]
    odd = wrapper({text: field("//h1", steps=steps)}, site=text, source={"deny": [text]})
    source = spider_source(odd)
    constants = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    assert constants.count(text) == 5
    assert imported(source).extract(PAGE.encode(), URL) == extract(odd, PAGE, URL)
    assert libraries_of(source) == ["scrapy"]


def run_spider(folder, *arguments):
    """Runs shop.py as in a folder that has no project."""
    hurry = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]
    no_project = {"SCRAPY_SETTINGS_MODULE": "scrapy.settings.default_settings"}
    line = ["runspider", "shop.py", "-O", "spider.jl", *hurry, *arguments]
    assert "Traceback" not in finish(start_scrapy(*line, cwd=folder, env=no_project)).stderr


def test_runspider_follows_what_a_crawl_does_and_gives_its_items(tmp_path):
    def lamp(name):
        return f'<h1>{name}</h1><a href="/">Home</a><a href="/lamp/arc?add-to-cart=1">Get</a>'

    links = "/lamp/arc /lamp/arc?ref=1 /more /logout /private/a /old/a /moved /a.pdf /gone".split()
    site = {
        "/": "".join(f'<a href="{link}">Go</a>' for link in links) + '<a href="/x">Delete</a>',
        "/more": '<a href="/lamp/dot#top">Dot</a>',
        "/moved": redirect("/old/b"),
        "/lamp/arc": '<link rel="canonical" href="/lamp/arc">' + lamp("Arc"),
        "/lamp/dot": lamp("Dot"),
        "/lamp/orb": lamp("Orb"),
    }
    with Server(site) as server:
        robots = f"User-agent: *\nDisallow: /private/\nSitemap: {server.url}/map.xml"
        listed = "".join(f"<url><loc>{server.url}{p}</loc></url>" for p in ("/lamp/orb", "/old/c"))
        site["/robots.txt"] = Reply(robots, headers={"Content-Type": "text/plain"})
        site["/map.xml"] = Reply(f"<urlset>{listed}</urlset>", headers={"Content-Type": "text/xml"})
        origin = {"location": f"{server.url}/", "deny": ["/old/"]}
        (tmp_path / "shop.json").write_text(document(PLAIN, source=origin))
        exported = run_scrapy("export", "shop.json", "-O", "shop.py", cwd=tmp_path)
        assert "scrapy runspider shop.py -O" in exported.stdout, exported.stderr
        run_spider(tmp_path)
        requested = {visit.target for visit in server.visits}
        run_scrapy("crawl", "site", "-a", "wrapper=shop.json", "-O", "crawl.jl", cwd=tmp_path)

    assert requested == {*site, "/lamp/arc?ref=1", "/gone", "/sitemap.xml"}
    by_spider, by_crawl = (read_items(tmp_path / name) for name in ("spider.jl", "crawl.jl"))
    assert [item["name"] for item in by_spider] == ["Arc", "Dot", "Orb"]
    # Either of a page's two URLs may come first.
    assert [item | {"url": 0} for item in by_spider] == [item | {"url": 0} for item in by_crawl]


def test_a_paged_list_is_followed_and_nothing_else(tmp_path):
    site = {
        "/lamps": '<html><ul><li>Arc</li></ul><a href="/a">A</a><a href="/2" rel="next">2</a>',
        "/2": '<html><ul><li>Dot</li></ul><button data-url="/more?page=3">Load more</button>',
        "/more": '<li>Orb</li><a href="/4" rel="next">4</a>',
        "/4": '<html><ul><li>Dot</li></ul><a href="/5" rel="next">5</a>',
    }
    paged = wrapper({"name": field()}, records={"xpath": "//ul/li"}, source={"paged": True})
    source = spider_source(paged)
    assert complaints(source, "--isolated") == ""
    (tmp_path / "shop.py").write_text(source, encoding="utf-8")
    with Server(site) as server:
        run_spider(tmp_path, "-a", f"source={server.url}/lamps")
    assert server.paths == ["/robots.txt", *site]
    assert [item["name"] for item in read_items(tmp_path / "spider.jl")] == ["Dot", "Arc", "Orb"]


def test_rows_are_joined_with_their_pages_and_kept_where_those_fail(tmp_path):
    names = ["Arc", "Dot", "Orb"]
    site = {
        "/": "".join(f'<li><a href="/{name}">{name}</a></li>' for name in names),
        "/Arc": "<h1>Brass</h1>",
        "/Orb": redirect("/logout"),
    }
    joining = wrapper(
        {"name": field(), "metal": field("//h1")},
        records={"xpath": "//li", "link": {"xpath": "a/@href"}},
        follow={"attributes": ["metal"]},
        source={"paged": True},
    )
    source = spider_source(joining)
    assert complaints(source, "--isolated") == ""
    (tmp_path / "shop.py").write_text(source, encoding="utf-8")
    with Server(site) as server:
        run_spider(tmp_path, "-a", f"source={server.url}/")
    metals = {item["name"]: item["metal"] for item in read_items(tmp_path / "spider.jl")}
    assert metals == {"Arc": "Brass", "Dot": None, "Orb": None}
    assert "/logout" not in server.paths


def test_the_wrapper_is_not_overwritten_by_a_slip(tmp_path):
    (tmp_path / "shop.json").write_text(document(PLAIN))
    assert ".py" in error_of(run_scrapy("export", "shop.json", "-O", "shop.json", cwd=tmp_path))
    assert (tmp_path / "shop.json").read_text() == document(PLAIN)
