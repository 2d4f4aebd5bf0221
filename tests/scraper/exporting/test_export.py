import ast
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.inspect import type_info

from benchmarks.exporting import complaints, imported
from redundancy_spiders.errors import UserError
from redundancy_spiders.library import extract
from redundancy_spiders.scraper.exporting.plain import STEPS
from redundancy_spiders.scraper.exporting.spider import exported_spider
from redundancy_spiders.values.types import TYPES
from redundancy_spiders.wrappers.files import parse_wrapper
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule
from tests.properties.strategies import STEP_KINDS, instances
from tests.support.runner import error_of, finish, read_items, run_scrapy, start_scrapy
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
PLAIN_WRAPPERS = {
    "as seen": wrapper(
        {
            "price": field("//p[1]", "money", as_seen=True),
            "photo": field("//img", "url", as_seen=True),
        }
    ),
    "dt and dd": wrapper(PAIR, records={"xpath": "//dt", "rows": 2}, source={"paged": True}),
    "second rules": wrapper(
        {
            "metal": {"rules": [{"xpath": "th"}, {"xpath": "td"}], "is_list": True},
            "size": {"rules": [{"xpath": "td"}, {"xpath": "td/a/@href"}], "type": "number"},
        },
        records={"xpath": "//tr", "link": {"xpath": ".//@href"}},
        pages={"markers": ["//h1", "//h2"], "minimum": 1},
    ),
}
OTHER_WRAPPERS = {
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


@pytest.mark.parametrize("name", PLAIN_WRAPPERS | OTHER_WRAPPERS)
def test_a_spider_gives_the_librarys_items_and_is_short_and_clean(name):
    learned = (PLAIN_WRAPPERS | OTHER_WRAPPERS)[name]
    source, libraries, reasons = exported_spider(learned)
    items = imported(source).extract(PAGE, URL)
    assert repr(items) == repr(extract(learned, PAGE, URL))
    assert items
    assert all(item[attribute] for item in items for attribute in learned.attributes)
    assert source.count("\n") <= 200
    assert complaints(source, "--isolated") == ""
    says_so = "redundancy-spiders" in libraries and "is needed for" in source and bool(reasons)
    assert ("redundancy_spiders" in source) == says_so == (name in OTHER_WRAPPERS)


def test_a_spider_has_its_selectors_first_and_only_the_helpers_that_it_needs():
    doubtful = field("//h2") | {"confidence": 0.2}
    source, libraries, _ = exported_spider(wrapper(PLAIN | {"maker": doubtful}))
    top = [line.strip() for line in source.splitlines()[:25]]
    assert top[top.index('"name": first(texts(row, "//h1")),') + 1].startswith("# Doubtful")
    assert not any(unneeded in source for unneeded in ("NUMBER", "STRUCK", "steps", "RECORDS"))
    assert libraries == ["scrapy"]


def test_a_key_that_the_template_has_never_heard_of_brings_in_the_package():
    class LaterRule(Rule, frozen=True):
        shouts: bool = False

    later = Wrapper("shop", "lamps", "test", {"name": Field((LaterRule("//h1", shouts=True),))})
    assert exported_spider(later).reasons == ["the key shouts"]
    with pytest.raises(UserError, match="needs the package for: the key shouts"):
        exported_spider(later, with_package=False)


def test_a_plain_spider_that_would_be_long_is_written_only_when_asked_for():
    types = {name: field("//p", name) for name in ("money", "date", "year")}
    long = wrapper(types, records={"xpath": "//li"}, source={"paged": True})
    assert "--no-package" in exported_spider(long).reasons[0]
    assert exported_spider(long, with_package=False).libraries == ["scrapy", "price-parser"]


NUMBERS = "7|-3.50|1,234|1.234|0.125|28,360.50|28.360,50|26 900|1,23,456|1.2k views|5 km|3 million"
RARE_IN_A_GUESS = ("1,23,456", "3 million", "$2.4m", "₹5 lakh")
VALUES = {
    "number": NUMBERS + "|3-5|3.4.2|01977|3.10|500+|Votes: 12|2M|4 m|8 MB|A-4|none",
    "money": NUMBERS
    + "|$9|-$5.00|$10 - $20|Price: $4.50"
    + "|£1,200.50 pcm|12,99 €|2 for $15|$2.4m|Free|EUR 40|199 zł|₹5 lakh",
    "year": "1979|(2004)|$1999|12345|1990 to 1995|none",
    "date": "2021-05-03T10:00|3 May 2021|May 3rd, 2021|Sept. 2020|Posted 03/04/2021 by Al|"
    "25/12/2020|03.04.21|3-May-21|31/31/x|2 days ago",
}


@pytest.mark.parametrize("guessed", [False, True])
@pytest.mark.parametrize("notation", [{"decimal": "."}, {"decimal": ",", "day_first": True}])
@pytest.mark.parametrize("kind", VALUES)
def test_the_usual_forms_of_a_type_are_read_as_the_library_reads_them(kind, notation, guessed):
    typed = {"text": field(), "x": field(".", kind) | {"notation": notation, "guessed": guessed}}
    learned = wrapper(typed, records={"xpath": "//p"})
    page = "".join(f"<p>{text}</p>" for text in VALUES[kind].split("|"))
    spider = imported(exported_spider(learned, with_package=False).source)
    for plain, exact in zip(spider.extract(page, URL), extract(learned, page, URL), strict=True):
        is_left_as_text = guessed and plain["x"] == plain["text"] in RARE_IN_A_GUESS
        assert repr(plain) == repr(exact) or is_left_as_text


@settings(max_examples=10, phases=[Phase.generate])  # An export is too slow to shrink.
@given(st.data())
def test_the_templates_steps_do_what_the_librarys_do(data):
    kinds = [kind for kind in STEP_KINDS if kind.__struct_config__.tag in STEPS.keys() - {"find"}]
    steps = [data.draw(instances(type_info(kind))) for kind in kinds]
    steps = [s for s in steps if getattr(s, "at", True) and getattr(s, "by", "").isprintable()]
    fields = {f"x{n}": Field((Rule("//p", (s,)),), is_list=True) for n, s in enumerate(steps)}
    learned = Wrapper("shop", "lamps", "test", fields)
    page = "<p>Arc (1979), 12 € / 7.5 km</p><p>Dot: [1] - 0<br>T | P</p><p>?</p>"
    spider = imported(exported_spider(learned, with_package=False).source)
    assert spider.extract(page, URL) == extract(learned, page, URL)


@pytest.mark.parametrize("with_package", [False, True])
def test_text_from_pages_stays_a_literal(with_package):
    text = "\"\"\"'''\\\nimport os\n\u2028\u202e {{ name }} {x}"
    steps = [{"step": "before", "text": text}]
    odd = wrapper({text: field("//h1", steps=steps)}, site=text, source={"deny": [text]})
    source = exported_spider(odd, with_package).source
    constants = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    assert constants.count(text) == 5
    assert imported(source).extract(PAGE.encode(), URL) == extract(odd, PAGE, URL)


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


@pytest.mark.parametrize("with_package", [False, True])
def test_a_paged_list_is_followed_and_nothing_else(tmp_path, with_package):
    site = {
        "/lamps": '<html><ul><li>=Arc</li></ul><a href="/a">A</a><a href="/2" rel="next">2</a>',
        "/2": '<html><ul><li>Dot</li></ul><button data-url="/more?page=3">Load more</button>',
        "/more": '<li>Orb</li><a href="/4" rel="next">4</a>',
        "/4": '<html><ul><li>Dot</li></ul><a href="/5" rel="next">5</a>',
    }
    paged = wrapper({"name": field()}, records={"xpath": "//ul/li"}, source={"paged": True})
    (tmp_path / "shop.py").write_text(exported_spider(paged, with_package).source, "utf-8")
    with Server(site) as server:
        run_spider(tmp_path, "-a", f"source={server.url}/lamps", "-O", "spider.csv")
    assert server.paths == ["/robots.txt", *site]
    assert [item["name"] for item in read_items(tmp_path / "spider.jl")] == ["Dot", "=Arc", "Orb"]
    assert ",'=Arc" in (tmp_path / "spider.csv").read_text()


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
    source = exported_spider(joining, with_package=False).source
    assert complaints(source, "--isolated") == ""
    (tmp_path / "shop.py").write_text(source, encoding="utf-8")
    with Server(site) as server:
        run_spider(tmp_path, "-a", f"source={server.url}/")
    metals = {item["name"]: item["metal"] for item in read_items(tmp_path / "spider.jl")}
    assert metals == {"Arc": "Brass", "Dot": None, "Orb": None}
    assert "/logout" not in server.paths


def test_an_ordinary_list_that_was_learned_needs_no_package(tmp_path):
    words = "amber birch cedar delta ember fjord grove iris kelp lotus maple olive".split()

    def site(visit):
        number = 2 if visit.target.endswith("page=2") else 1
        rows = "".join(
            f'<li><h3><a href="/{n}">{words[n].title()} lamp</a></h3>'
            f"<i>{words[-n]} {words[n - 5]}</i><b>${n * 7 + 3}.{n * 3 + 11}</b></li>"
            for n in range(number * 6 - 6, number * 6)
        )
        pager = '<a href="/lamps?page=2">Next</a>' * (number == 1)
        return f"<html><ul>{rows}</ul>{pager}" if visit.path == "/lamps" else None

    with Server(site) as server:
        run_scrapy("table", f"{server.url}/lamps", "--out", "o", "-O", "table.jl", cwd=tmp_path)
        [learned] = (tmp_path / "o").glob("*.json")
        exported = run_scrapy("export", learned, "-O", "shop.py", cwd=tmp_path)
        assert "needs scrapy, price-parser." in exported.stdout
        run_spider(tmp_path)
    assert len(read_items(tmp_path / "spider.jl")) == 12
    assert read_items(tmp_path / "spider.jl") == read_items(tmp_path / "table.jl")


def test_the_wrapper_is_not_overwritten_by_a_slip(tmp_path):
    (tmp_path / "shop.json").write_text(document(PLAIN))
    assert ".py" in error_of(run_scrapy("export", "shop.json", "-O", "shop.json", cwd=tmp_path))
    assert (tmp_path / "shop.json").read_text() == document(PLAIN)
