"""What a page tells search engines that it is about."""

from __future__ import annotations

import re

from redundancy_spiders.pages import data
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import squeeze

# Plugins call any page an article, be it a list or not.
_GENERAL_TYPE = re.compile(
    r"^$|page|site|list|collection|group|catalog|category|blog|object|article", re.IGNORECASE
)


def declared_thing(page: Page) -> str:
    """Its name, if Open Graph or JSON-LD says that the page shows one product, say. Or ""."""
    heading = squeeze(page.root.xpath("string((//h1)[1])"))
    objects = (each for each in data.read(page.root, "ld+json") if isinstance(each, dict))
    types = [str(each.get("@type", "")) for each in objects if each.get("name") == heading]
    types += page.root.xpath("head/meta[@property='og:type']/@content")
    name = page.root.xpath("string(head/meta[@property='og:title']/@content)") or heading
    return "" if all(map(_GENERAL_TYPE.search, types)) else name
