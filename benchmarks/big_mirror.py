"""A generated HTTrack mirror of any size, with a wrapper for it."""

import json
from pathlib import Path

_HOST = "parts.example"
_PAGES_A_FOLDER = 1000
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


def write_mirror(folder: Path, pages: int) -> list[str]:
    """Write the mirror and the wrapper, and return the arguments that crawl them."""
    for number in range(pages):
        address = f"{_HOST}/part/{number // _PAGES_A_FOLDER}/{number}.html"
        path = folder / "mirror" / address
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_PAGE.format(address=address, number=number, menu=_MENU, price=number % 97))
    (folder / "parts.json").write_text(json.dumps(_WRAPPER))
    return ["site", "-a", f"source={folder / 'mirror'}", "-a", f"wrapper={folder / 'parts.json'}"]
