import json

import pytest

from redundancy_spiders import extract
from redundancy_spiders.wrappers.files import parse_wrapper

RULE = {"xpath": "//script/text()", "steps": [{"step": "json", "path": ["cast"]}]}
WRAPPER = {
    "format": 1,
    "site": "films",
    "domain": "films",
    "method": "typed",
    "attributes": {"cast": {"rules": [RULE], "is_list": True}},
}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("Ian\x00 Holm", "Ian Holm"),
        ("Ian \x03 Holm", "Ian Holm"),
        ("Ian Holm \ud83d", "Ian Holm"),
        ("Ian Ho\x1blm\uffff", "Ian Holm"),
        ("Ian Holm 🎬", "Ian Holm 🎬"),
    ],
)
def test_a_value_holds_only_what_every_feed_can(given, expected):
    page = f"<script>{json.dumps({'cast': [given, chr(1)]})}</script>"
    [item] = extract(parse_wrapper(json.dumps(WRAPPER), "films"), page)
    assert item["cast"] == [expected]
