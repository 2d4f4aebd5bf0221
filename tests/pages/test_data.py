import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.data import parse_json, parsing, read, sources
from redundancy_spiders.pages.page import Page

KETTLE = {"@type": "Product", "name": "Kettle", "brand": {"name": "Orla"}}


def tree(html):
    return Page.parse("http://shop.test/", html).root


def script(text, attributes=""):
    return f"<script {attributes}>{text}</script>"


def linked(*blocks):
    texts = (block if isinstance(block, str) else json.dumps(block) for block in blocks)
    return read(tree("".join(script(t, 'type="application/ld+json"') for t in texts)), "ld+json")


def streamed(*pieces):
    return tree("".join(script(f"self.__next_f.push({json.dumps([1, p])})") for p in pieces))


def nuxt_table(table):
    return tree(script(json.dumps(table), 'type="application/json" id="__NUXT_DATA__"'))


def test_sources_are_named_by_what_stays_from_page_to_page():
    root = tree(
        script(json.dumps(KETTLE), 'type="Application/LD+JSON; charset=utf-8" id="seo"')
        + script('{"a": 1}', 'type="application/json" id="__NEXT_DATA__"')
        + script('{"b": 2}', 'type="application/json"')
        + script('{"c": 3}', 'type="application/json" id="product-88213"')
        + script("var shop = {d: 4}, t = {e: 5}; var nothing = {};")
        + script("var hidden = {f: 6}", 'type="text/template"')
        + """<p data-item='{"g": 7}' data-size="[large]" data-id="8">"""
    )
    assert {name: read(root, name) for name in sources(root)} == {
        "ld+json": [KETTLE],
        "#__NEXT_DATA__": [{"a": 1}],
        "application/json": [{"b": 2}, {"c": 3}],
        "window.shop": [{"d": 4}],
        "@data-item": [{"g": 7}],
    }


def test_an_element_gives_only_what_is_in_it():
    card = """<li data-item='{"n": %d}'><script type="application/ld+json">{"n": %d}</script>"""
    second = tree(card % (1, 1) + card % (2, 2)).findall(".//li")[1]
    assert read(second, "@data-item") == read(second, "ld+json") == [{"n": 2}]


@pytest.mark.parametrize("name", ["json", "@data-a | //p", "@href", ""])
def test_an_unknown_source_is_refused(name):
    with pytest.raises(UserError, match="names no data"):
        read(tree("<p>"), name)


@pytest.mark.parametrize(
    "spelling",
    [
        "<!-- by a plug-in [v2] -->\n%s",
        "<!--%s-->",
        "<!--\n%s\n//-->",
        "//<![CDATA[\n%s\n//]]>",
        "/* <![CDATA[ */ %s /* ]]> */",
        "<![CDATA[%s]]>",
        "%s;",
        "%s <!-- the end -->",
        "[%s,]",
        '{"@context": "https://schema.org", "@graph": [%s]}',
    ],
)
def test_json_ld_is_found_in_its_wrapping(spelling):
    assert linked(spelling % json.dumps(KETTLE)) == [KETTLE]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"two\n\tlines"', "two\n\tlines"),
        ('"the "Orla" kettle"', 'the "Orla" kettle'),
        ('"Tom &amp; Ann&#39;s &#x41;"', "Tom & Ann's A"),
        ('"/?a=1&region=eu&copy=2&notes;"', "/?a=1&region=eu&copy=2&notes;"),
        ('{"@value": "2020", "@type": "Date"}', "2020"),
        (r'"cut \ud83d, whole \ud83d\ude00"', "cut \ufffd, whole 😀"),
    ],
)
def test_json_ld_texts(written, meant):
    assert linked(f'{{"name": {written}, "sku": 4}}') == [{"name": meant, "sku": 4}]


def test_references_are_resolved_across_blocks_and_stop_at_a_cycle():
    book = {"@id": "#book", "name": "Tides", "author": {"@id": "#ann"}, "about": {"@id": "#sea"}}
    ann = {"@id": "#ann", "name": "Ann", "wrote": {"@id": "#book"}}
    first, second = linked({"@graph": [book]}, ann)
    assert first == {**book, "author": ann}
    assert second == {**ann, "wrote": book}


def test_a_broken_block_costs_only_its_own_values():
    assert linked('{"name": "cut of', "", "no data", "[" * 5000 + "]" * 5000, KETTLE) == [KETTLE]


@pytest.mark.parametrize(
    "code",
    [
        'window.state = {"name": "Ann\'s }", "sizes": [1, 2]};',
        "var other = {a: 1}; let state={name:'Ann\\'s }', /* ] */ sizes:[1,2,],}; run({b: 2})",
        'window["state"] = window.state || {"name": "Ann\'s }", "sizes": [1, 2]}',
        r"""state = JSON.parse('{"name": "Ann\'s \x7d", \u0022sizes": [1, 2]}')""",
        r"""self.state = JSON.parse("{\"name\": \"Ann's }\", \"sizes\": [1, 2]}");""",
        'state = []; state.push({name: "Ann\'s }", sizes: [1, 2]}); my.state = {no: 1}',
    ],
)
def test_assignments(code):
    root = tree(script(code))
    assert "window.state" in sources(root)
    assert read(root, "window.state") == [{"name": "Ann's }", "sizes": [1, 2]}]


def test_next_gives_the_properties_of_components():
    product = {
        "name": "Kettle",
        "price": "$$12",
        "text": "$b",
        "on": "$D2024-05-01",
        "x": "$undefined",
    }
    card = ["$", "$L2", None, {"product": product, "children": ["$", "p", None, {"id": "a"}]}]
    again = ["$", "$L2", None, {"same": "$c:props:children:props:product:name"}]
    page = ["$", "main", None, {"children": card}]
    stream = f'2:I[7,[],"Card"]\nb:T6,Café\nc:{json.dumps(page)}\nd:{json.dumps(again)}\n'
    root = streamed(stream[:60], stream[60:])
    assert sources(root) == ["next"]
    assert read(root, "next") == [
        {
            "product": {
                "name": "Kettle",
                "price": "$12",
                "text": "Café\n",
                "on": "2024-05-01",
                "x": None,
            }
        },
        {"same": "Kettle"},
    ]


def test_nuxt_table():
    shop = {"name": 2, "tags": 3, "since": 4, "stock": 5, "gone": -1, "itself": 1}
    root = nuxt_table([["Reactive", 1], shop, "Orla", ["Set", 2], ["Date", "2020-01-02"], 0])
    assert sources(root) == ["nuxt"]
    assert read(root, "nuxt") == [
        {
            "name": "Orla",
            "tags": ["Orla"],
            "since": "2020-01-02",
            "stock": 0,
            "gone": None,
            "itself": None,
        }
    ]


def test_nuxt_function():
    code = (
        'window.__NUXT__=(function(a,b,c,d,e){c.name=a;c["a b"]=.5;d[0]=c;'
        'return {a:a,text:"a; return b}(",makers:d,ok:b,no:e,on:new Date(5),'
        'bare:Object.create(null)}}("Orla",true,{},Array(1),void 0));'
    )
    root = tree(script(code))
    assert sources(root) == ["nuxt"]
    assert read(root, "nuxt") == [
        {
            "a": "Orla",
            "text": "a; return b}(",
            "makers": [{"name": "Orla", "a b": 0.5}],
            "ok": True,
            "no": None,
            "on": 5,
            "bare": {},
        }
    ]


def test_references_that_unfold_without_end_are_skipped(caplog):
    doubling = [[n + 1, n + 1] for n in range(60)]
    assert read(nuxt_table([*doubling, "x"]), "nuxt") == []
    assert "many times its size" in caplog.text


def test_a_whole_response():
    assert parse_json("\ufeff)]}',\n" + '{"a": [1.5, NaN]}') == {"a": [1.5, None]}
    assert parse_json("[" * 200 + "]" * 200)
    with pytest.raises(UserError, match="not JSON"):
        parse_json("<html>")


@pytest.mark.parametrize("depth", [201, 100_000])
def test_depth_is_limited(depth, caplog):
    text = "[" * depth + "]" * depth
    with pytest.raises(UserError, match="more than 200 levels"):
        parse_json(text)
    assert read(tree(script(f"var deep = {{a: {text}}}")), "window.deep") == []
    assert "more than 200 levels" in caplog.text


def test_size_is_limited(monkeypatch, caplog):
    monkeypatch.setattr(parsing, "MAX_CHARACTERS", 20)
    with pytest.raises(UserError, match="longer than 20 characters"):
        parse_json(json.dumps(KETTLE))
    assert linked(KETTLE, {"a": 1}) == [{"a": 1}]
    assert "longer than 20 characters" in caplog.text


SCRAPS = [*"{}[](),:;\"'\\=a1 \n", '"@id"', '"@graph"', '"$1"', "a.b=", "return ", "}(", "/*"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join))
def test_any_scrap_gives_plain_json_or_nothing(scrap):
    row = json.dumps([1, f'1:["$","$L2",null,{{"a":{scrap}}}]'])
    root = tree(
        script(f"{{{scrap}}}", 'type="application/ld+json"')
        + script(f"[{scrap}]", 'type="application/json" id="__NUXT_DATA__"')
        + script(f"window.__NUXT__=(function(a){{{scrap}}}(1));")
        + script(f"var state = [{scrap}]; state = JSON.parse('{scrap}')")
        + script(f"self.__next_f.push({row})")
    )
    for name in sources(root):
        values = read(root, name)
        assert json.loads(json.dumps(values)) == values


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"R\x26D \x3c"', "R&D <"),
        (r"""'\u{1F600} \'a\' "b" \\x26'""", "😀 'a' \"b\" \\x26"),
        ("\"one \\\ntwo\" + ', three'", "one two, three"),
        ("[undefined, void 0, NaN, other.name, f(1), `${x}`]", [None] * 6),
        ('["undefined", !0, !1, "//a" /* it\'s */]', ["undefined", True, False, "//a"]),
        ("new Date('2024-05-01')", "2024-05-01"),
    ],
)
def test_a_script_gives_what_running_it_would_or_nothing(written, meant):
    root = tree(script(f"window.state = {{'v': {written}, n: 1}};"))
    assert read(root, "window.state") == [{"v": meant, "n": 1}]


@pytest.mark.parametrize("between", ["", "\n", ",", ";\n// the next\n"])
def test_objects_in_a_row_are_all_read(between):
    blocks = [json.dumps(KETTLE), '{"name": "a } {",}', json.dumps([KETTLE])]
    assert linked(between.join(blocks)) == [KETTLE, {"name": "a } {"}, KETTLE]


@pytest.mark.parametrize(
    "code",
    [
        'function(e,t){return{a:e,b:t,c:!0}}("x)",void 0)',
        '(function(e,t){return{a:e,b:t,c:!0}})("x)",null);window.later=run(1)',
        '(function (e, t) {\n return {a: e, b: t, c: true};\n}("x)", undefined));\n',
    ],
)
def test_nuxt_2_is_read_however_it_is_minified(code):
    assert read(tree(script(f"window.__NUXT__={code}")), "nuxt") == [
        {"a": "x)", "b": None, "c": True}
    ]
