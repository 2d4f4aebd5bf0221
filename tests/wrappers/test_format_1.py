"""Users keep wrappers of format 1. Never edit `format-1.json` or these items to pass a test."""

import json
from pathlib import Path

from redundancy_spiders import extract, load_wrapper, save_wrapper

FILE = Path(__file__).with_name("format-1.json")
PAGE = """<dl id="offers">
<dt><h2><a href="/car/1">Used 2018 Land Rover Range Rover HSE</a></h2></dt>
<dd>Driven: 61.200 km Seen: 03/04/2025<p class="price">€46,900<sup>50</sup></p><p>5 doors</p>
<i>With Radio (DAB), Roof rack, none and more</i> <u>Ann Veery and Jo Amadi</u>
<script type="application/ld+json">{"@type": "Offer", "seller": {"town": "Leeds"}}</script></dd>
<dt><h2><a href="/car/2">2019 Corolla Hybrid</a></h2></dt>
<dd><b>England</b><b>York</b><b>Centre</b></dd>
</dl>"""


def test_it_gives_the_same_items():
    first, second = extract(load_wrapper(FILE), PAGE, "https://lot.example/cars")
    assert first == {
        "url": "https://lot.example/cars",
        "site": "lot",
        "link": "https://lot.example/car/1",
        "make": "Land Rover",
        "model": "Range Rover",
        "year": 2018,
        "price": 46900.5,
        "mileage": 61200,
        "seen": "2025-04-03",
        "doors": 5,
        "extras": ["Radio", "Roof rack"],
        "owners": ["Ann Veery", "Jo Amadi"],
        "town": "Leeds",
        "_price_currency": "€",
        "_mileage_unit": "km",
        "_filled": None,
    }
    assert (second["make"], second["_filled"], second["town"]) == ("Toyota", ["make"], "York")


def test_saving_it_again_loses_nothing(tmp_path):
    save_wrapper(load_wrapper(FILE), tmp_path / "again.json")
    assert load_wrapper(tmp_path / "again.json") == load_wrapper(FILE)
    old, new = (json.loads(path.read_bytes()) for path in (FILE, tmp_path / "again.json"))
    for key in ("missing", "records", "pages", "source", "baseline"):
        assert new[key] == old[key]
