"""Learning a list together with the pages that it links to."""

import csv

import pytest

from redundancy_spiders import load_wrapper
from tests.support.runner import read_items

GRAPES = "Merlot Syrah Riesling Malbec Gamay Viognier Barbera".split()
PLACES = "Douro Mosel Rioja Jura Etna Wachau".split()
MAKERS = "Quinta Nova,Weingut Keller,Bodega Alta,Domaine Perrin,Cantina Rossi".split(",")
WINES = [
    {
        "name": f"{GRAPES[n % 7]} of {PLACES[n % 6]}",
        "price": 8.5 + n * 7 % 31,
        "maker": MAKERS[n * 3 % 5],
        "year": 1990 + n * 11 % 29,
    }
    for n in range(36)
]


def document(title, content):
    menu = "<nav><a href=/wines>Wines</a></nav>"
    return f"<html><title>{title}</title><body>{menu}<main>{content}</main></body></html>"


def shop(facts="<dl><dt>Maker</dt><dd>{maker}</dd><dt>Year</dt><dd>{year}</dd></dl>"):
    """Only the list has the prices, and only a wine's page its maker and year."""
    site = {
        f"/wine/{n}": document(wine["name"], f"<h1>{wine['name']}</h1>{facts.format(**wine)}")
        for n, wine in enumerate(WINES)
    }
    for page in range(3):
        cards = "".join(
            f'<div class="card"><h3><a href="/wine/{n}">{WINES[n]["name"]}</a></h3>'
            f'<span class="price">${WINES[n]["price"]:.2f}</span></div>'
            for n in range(12 * page, 12 * page + 12)
        )
        after = f'<a rel="next" href="/wines?page={page + 2}">Next</a>' * (page < 2)
        address = f"/wines?page={page + 1}" if page else "/wines"
        site[address] = document("Wines", f'<h1>Wines</h1><div class="list">{cards}</div>{after}')
    return site


def wines_in(feed):
    items = sorted(read_items(feed), key=lambda item: int(item["link"].rpartition("/")[2]))
    return [{name: item[name] for name in WINES[0]} for item in items]


@pytest.mark.slow
def test_seeds_with_columns_from_both_give_one_row_and_can_be_repaired(tmp_path, serve, scrapy):
    server = serve(shop())
    with (tmp_path / "seeds.csv").open("w") as seeds:
        rows = ([w["name"], f"${w['price']:.2f}", w["maker"], w["year"]] for w in WINES[1:4])
        csv.writer(seeds).writerows([["name", "price:money", "maker", "year:year"], *rows])
    trained = scrapy("train", "wines", f"shop={server.url}/wines", "--seeds=seeds.csv", "--out=.")
    assert trained.returncode == 0, trained.stderr
    assert load_wrapper(tmp_path / "shop.json").followed == ("maker", "year")
    assert f"{server.url}/wine/1" in (tmp_path / "report.html").read_text()
    crawl = ["crawl", "site", "-a", "wrapper=shop.json", "-O", "wines.jsonl"]
    assert scrapy(*crawl).returncode == 0
    assert wines_in(tmp_path / "wines.jsonl") == WINES
    assert "left as it was" in scrapy("repair", "shop.json").stdout

    fixed = scrapy("fix", "shop.json", f"{server.url}/wine/5", f"bottler={WINES[5]['maker']}")
    assert fixed.returncode == 0, fixed.stderr
    scrapy("train", "wines", f"shop={server.url}/wines", "--seeds=seeds.csv", "--out=.")
    assert "bottler" in load_wrapper(tmp_path / "shop.json").followed

    server.site = shop("<p>Made by <b>{maker}</b> in <i>{year}</i></p>")
    assert "scrapy repair" in scrapy(*crawl).stderr
    repaired = scrapy("repair", "shop.json")
    assert repaired.returncode == 0, repaired.stderr
    assert scrapy(*crawl).returncode == 0
    assert wines_in(tmp_path / "wines.jsonl") == WINES


def test_follow_adds_a_pages_own_columns_and_repeats_none(tmp_path, serve, scrapy):
    server = serve(shop())
    result = scrapy("table", f"{server.url}/wines", "--follow", "-O", "wines.jsonl")
    assert result.returncode == 0, result.stderr
    first = read_items(tmp_path / "wines.jsonl")[0]
    values = [str(v) for n, v in first.items() if n not in ("url", "site", "link") and n[0] != "_"]
    assert sorted(values) == sorted(map(str, WINES[0].values()))
    assert sum(path.startswith("/wine/") for path in server.paths) == len(WINES)


def test_a_folder_is_learned_with_named_columns(tmp_path, scrapy):
    def file_for(address):
        return address.strip("/").replace("/", "-").replace("?page=", "-") + ".html"

    site = shop()
    (tmp_path / "saved").mkdir()
    for address, html in site.items():
        for link in site:
            html = html.replace(f'"{link}"', f'"{file_for(link)}"')
        (tmp_path / "saved" / file_for(address)).write_text(html)
    columns = "--columns=name,price:money,maker,year:year"
    trained = scrapy("train", "wines", "saved", columns, "--follow", "--out=.")
    assert trained.returncode == 0, trained.stderr
    scrapy("crawl", "site", "-a", "wrapper=saved.json", "-O", "wines.jsonl")
    found = [
        {name: item[name] for name in WINES[0]} for item in read_items(tmp_path / "wines.jsonl")
    ]
    assert sorted(found, key=str) == sorted(WINES, key=str)
