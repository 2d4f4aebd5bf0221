"""A generated HTTrack mirror and a generated list, of any size, each with a wrapper."""

import json
import random
from pathlib import Path

_HOST = "parts.example"
_PAGES_A_FOLDER = 1000
_TREES = "Alder Birch Cedar Elm Fir Ginkgo Hazel Ivy Juniper".split()
_MENU = "".join(f'<li><a href="../../group-{n}.html">Group {n}</a></li>' for n in range(30))
_PAGE = """<html>
<!-- Mirrored from {address} by HTTrack Website Copier/3.x [XR&CO'2014], \
Mon, 01 Jan 2024 00:00:00 GMT -->
<head><title>Part {number}</title></head>
<body><ul>{menu}</ul><h1>Part {number}</h1><p class="price">${price}.50</p></body></html>"""
_WRAPPER = {
    "format": 1,
    "site": "parts",
    "domain": "parts",
    "method": "auto",
    "attributes": {
        "name": {"rules": [{"xpath": "//h1"}]},
        "price": {"rules": [{"xpath": "//p[@class='price']"}], "type": "money"},
    },
}
_ROW = (
    '<tr class="part"><td><a href="/part/{number}.html">Part {number}</a></td>'
    '<td class="price">${price}.50</td><td class="mass">{mass} g</td></tr>\n'
)
_LIST = """<html><head><title>Parts</title></head><body><ul>{menu}</ul><h1>Parts</h1>
<table><tr><th>Name</th><th>Price</th><th>Mass</th></tr>{rows}</table></body></html>"""
_LIST_WRAPPER = _WRAPPER | {
    "records": {"xpath": "//tr[@class='part']", "link": {"xpath": ".//a/@href"}},
    "attributes": {
        "name": {"rules": [{"xpath": ".//a"}]},
        "price": {"rules": [{"xpath": "./td[@class='price']"}], "type": "money"},
        "mass": {"rules": [{"xpath": "./td[@class='mass']"}], "type": "mass"},
    },
}


def write_list(folder: Path, rows: int) -> list[str]:
    """Write `list.html` and the wrapper, and return the arguments that crawl them."""
    folder.mkdir(parents=True, exist_ok=True)
    markup = "".join(_ROW.format(number=n, price=n % 97, mass=n * 7 % 900) for n in range(rows))
    (folder / "list.html").write_text(_LIST.format(menu=_MENU, rows=markup))
    (folder / "list.json").write_text(json.dumps(_LIST_WRAPPER))
    return ["site", "-a", f"source={folder / 'list.html'}", "-a", f"wrapper={folder / 'list.json'}"]


def write_records(folder: Path, rows: int) -> tuple[Path, Path]:
    """The same records of six columns, as an HTML table and as JSON."""
    chance = random.Random(0)
    records = [
        {
            "id": number,
            "name": f"{chance.choice(_TREES)} {chance.choice(_TREES).lower()} {number}",
            "city": chance.choice(_TREES),
            "price": f"${chance.uniform(1, 1000):.2f}",
            "day": f"2021-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "stock": chance.randrange(10_000),
        }
        for number in range(rows)
    ]
    head = "".join(f"<th>{name}</th>" for name in records[0])
    cells = ("".join(f"<td>{value}</td>" for value in each.values()) for each in records)
    body = "".join(f"<tr>{each}</tr>\n" for each in cells)
    table, data = folder / "records.html", folder / "records.json"
    table.write_text(f"<title>Parts</title><h1>Parts</h1><table><tr>{head}</tr>{body}</table>")
    data.write_text(json.dumps(records))
    return table, data


def write_mirror(folder: Path, pages: int) -> list[str]:
    """Write the mirror and the wrapper, and return the arguments that crawl them."""
    for number in range(pages):
        address = f"{_HOST}/part/{number // _PAGES_A_FOLDER}/{number}.html"
        path = folder / "mirror" / address
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_PAGE.format(address=address, number=number, menu=_MENU, price=number % 97))
    (folder / "parts.json").write_text(json.dumps(_WRAPPER))
    return ["site", "-a", f"source={folder / 'mirror'}", "-a", f"wrapper={folder / 'parts.json'}"]
