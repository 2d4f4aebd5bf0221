"""Telling the link to a list's further page from other links."""

from __future__ import annotations

import re
from functools import lru_cache

from redundancy_spiders.crawling import urls
from redundancy_spiders.pages.sessions import LINKS_REMEMBERED
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites.pagination.controls import ARROWS, DOUBLE_ARROWS
from redundancy_spiders.sites.pagination.numbers import is_page_number
from redundancy_spiders.sites.pagination.words import MORE, NEXT, PAGING

_NUMBERED_PATH = re.compile(r"([^\W\d_]{2,})[/_-]?\d{1,6}(?:/|\.\w+)?$")
_LONGEST_LABEL = 30
_says_next = lru_cache(LINKS_REMEMBERED)(lambda text: NEXT.spell(text) or MORE.spell(text))
_says_page = lru_cache(LINKS_REMEMBERED)(PAGING.spell)


def turns_the_page(link: Element, text: str, url: str, page_url: str) -> bool:
    if "next" in link.get("rel", "").lower().split() or text in ARROWS | DOUBLE_ARROWS:
        return True
    if "?" in url and any(map(is_page_number, urls.fields_of(url) - urls.fields_of(page_url))):
        return True
    address = urls.address_of(url)
    numbered = _NUMBERED_PATH.search(address[-_LONGEST_LABEL:])
    if numbered and _says_page(numbered[1]) and address != urls.address_of(page_url):
        return True
    return len(text) <= _LONGEST_LABEL and _says_next(text)
