"""Knowing a record again on another page: under a second category, or with a tracking tag."""

from __future__ import annotations

import re
from operator import ne
from urllib.parse import urlsplit

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import Item
from redundancy_spiders.wrappers.model import Wrapper

_INDEX = re.compile(r"/(?:index[^/]*)?$")
_MOST_DIFFERENT = 1 / 3
_HEADING = etree.XPath("normalize-space(//h1)", smart_strings=False)
_TITLE = etree.XPath("normalize-space(//title)", smart_strings=False)
_CANONICAL = etree.XPath("string(//link[@rel='canonical']/@href)")


class Twins:
    """Remembers a few numbers of each record, for a wrapper that asks for distinct ones.

    Detail pages show one record if they have one heading and first value, and either one
    canonical URL, or one title and the same values, or one name at the end of their paths and most
    values the same. The rest depends on the way there, as the category in a breadcrumb does.

    A site's lists show one record if its link and its values agree. Equal rows of one page are
    different records, and so are those of one list if they have no link.
    """

    def __init__(self) -> None:
        self._details: dict[int, tuple[int, ...]] = {}
        self._listed_on: dict[int, int] = {}

    def is_repeat(self, wrapper: Wrapper, item: Item, page: Page) -> bool:
        if not wrapper.source.distinct or (wrapper.source.paged and not item.get("link")):
            return False
        values = tuple(hash(repr(item[name])) for name in wrapper.attributes)
        if wrapper.records:
            first_page = self._listed_on.setdefault(hash((item["link"], values)), hash(page.url))
            return first_page != hash(page.url)
        heading, canonical = _HEADING(page.root), str(_CANONICAL(page.root))
        address = page.absolute(canonical) if canonical else page.url
        differences_allowed = {
            hash((heading, _TITLE(page.root), values)): 0,
            hash((heading, values[0], address)): len(values),
            hash((heading, values[0], _last_name(page.url))): _MOST_DIFFERENT * len(values),
        }
        is_repeat = False
        for key, allowed in differences_allowed.items():
            earlier = self._details.setdefault(key, values)
            is_repeat |= earlier is not values and sum(map(ne, earlier, values)) <= allowed
        return is_repeat


def _last_name(url: str) -> tuple[str, str]:
    """What is left of a URL without its folders."""
    parts = urlsplit(url)
    return _INDEX.sub("", parts.path).rpartition("/")[2], parts.query
