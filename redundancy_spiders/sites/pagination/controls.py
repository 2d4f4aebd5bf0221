"""The links and buttons by which an HTML page leads to the next one of its list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from enum import IntEnum, auto
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import LINKS_REMEMBERED
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination.numbers import (
    differ_in_numbers,
    ends_in_number,
    is_page_number,
    path_of,
    position,
)
from redundancy_spiders.sites.pagination.words import CURRENT, MORE, NEXT, PAGING

ARROWS = frozenset(">›→❯▶►")
DOUBLE_ARROWS = frozenset({"»", ">>"})
URL_ATTRIBUTES = tuple("url uri href link next more endpoint get nextpage next-page".split())
"""How the name of an attribute that holds a URL ends."""

_PAGER_DEPTH = 4
_LONGEST_LABEL = 40
_NUMBER = re.compile(r"[\[ ]*(\d{1,9})[\] ]*")
_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,9})\W*$")
_LETTER_P = re.compile(r"\bp[=/]")  # It stands for a post or a product as often as for a page.
_SCRIPTED = etree.XPath("//@*[starts-with(name(), 'data-') or name() = 'hx-get']")
_CLICKABLE = etree.XPath(
    "//*[self::a or self::link or self::button or self::input or @onclick or @role = 'button'"
    " or (contains(@class, 'more') and not(.//a | .//button | .//input | ancestor::a))]"
)
_QUOTED = re.compile(r"""(['"])([^'"]+)\1(?!\s*\+)""")
_PICTURES = ("img", "source", "svg", "icon")
_URL = re.compile(r"(?:https?://|\.{0,2}/|\?|[\w./-]+(?:\?|\.(?:html?|php|aspx?|json)$))\S*")
_TEXTS = etree.XPath("//body//text()[normalize-space()]")
_NUMBERED_PATH = re.compile(r"([^\W\d_]{2,})[/_-]?\d{1,6}(?:/|\.\w+)?$")
_LONGEST_NEXT_TEXT = 30
_says_next = lru_cache(LINKS_REMEMBERED)(lambda text: NEXT.spell(text) or MORE.spell(text))
_says_page = lru_cache(LINKS_REMEMBERED)(PAGING.spell)


class Sign(IntEnum):
    """How a control says that it leads to the next page, the surest way first."""

    REL = auto()
    WORD = auto()
    BATCH = auto()
    ARROW = auto()
    NUMBER = auto()
    DOUBLE_ARROW = auto()  # Beside a single arrow or numbers, it leads to the last page.


class PagerControl(NamedTuple):
    element: Element
    sign: Sign
    url: str | None
    """None if it takes a form or a script."""


def next_urls(page: Page, number: int = 1) -> list[str]:
    """Where the page's controls lead, if that may be the next page, the likeliest first."""
    here, numbered = position(page.url), _links_after_current(page)

    def is_next(link: Element, shown: int) -> bool:
        return link in numbered if numbered or here > 1 else shown == number + 1

    ranks: dict[str, tuple[int, ...]] = {}
    for element, sign, url in controls(page, is_next):
        if url is None or 0 < position(url) < max(here, number):
            continue
        counts_on = position(url) > here or differ_in_numbers(url, page.url)
        stays = path_of(url) == path_of(page.url)
        is_sure = sign is Sign.REL or is_in_pager(element) or (counts_on and _is_beside(page, url))
        # A bare number may be a filter, and a bare "Next" a title.
        is_likely = sign is Sign.BATCH or counts_on
        is_likely |= sign is not Sign.NUMBER and stays
        is_likely |= not stays and ends_in_number(url, 2)
        if is_sure or is_likely:
            ranks.setdefault(url, (not is_sure, not counts_on, sign, not stays))
    return sorted(ranks, key=ranks.__getitem__) or list(islice(_counting_on(page), 1))


def controls(page: Page, is_next: Callable[[Element, int], bool]) -> list[PagerControl]:
    """What says that it leads on, the surest first. `is_next` judges one that shows a number."""
    found = [PagerControl(element, Sign.BATCH, url) for element, url in batch_controls(page)]
    found += [
        PagerControl(element, sign, _address(page, element))
        for element in _CLICKABLE(page.root)
        if (sign := _sign(element, is_next))
    ]
    return sorted(found, key=lambda control: control.sign)


def batch_controls(page: Page) -> Iterator[tuple[Element, str]]:
    """Each "load more" control, with the URL that one of its attributes holds for a script."""
    for value in _SCRIPTED(page.root):
        name, element = value.attrname, value.getparent()
        if (
            not name.endswith(URL_ATTRIBUTES)
            or element.tag in _PICTURES
            or not _URL.fullmatch(value)
        ):
            continue
        url = target(page, value)
        if url and (_says_more(element, name) or _is_page_after(page, url)):
            yield element, url


def target(page: Page, link: str) -> str | None:
    """The URL that a link requests, if it is more than a hook for a script."""
    url = (page.absolute(link) or "").partition("#")[0]
    is_hook = link.strip()[:1] in ("", "#")
    return url if url.startswith(("http:", "https:")) and not is_hook else None


def continues(page: Page, url: str) -> bool:
    """Whether a URL is plainly another page of this one's list, and not the next article."""
    is_batch = any(url == batch for _, batch in batch_controls(page))
    is_beside = path_of(url) == path_of(page.url) or differ_in_numbers(url, page.url)
    return is_batch or is_beside or position(url) > 0 or ends_in_number(url, 2)


def turns_the_page(link: Element, text: str, url: str, page_url: str) -> bool:
    """A quick look at one link, for a crawl that follows them all."""
    if "next" in link.get("rel", "").lower().split() or text in ARROWS | DOUBLE_ARROWS:
        return True
    if "?" in url and any(map(is_page_number, urls.fields_of(url) - urls.fields_of(page_url))):
        return True
    address = urls.address_of(url)
    numbered = _NUMBERED_PATH.search(address[-_LONGEST_NEXT_TEXT:])
    if numbered and _says_page(numbered[1]) and address != urls.address_of(page_url):
        return True
    return len(text) <= _LONGEST_NEXT_TEXT and _says_next(text)


def is_in_pager(element: Element) -> bool:
    around = [element, *islice(element.iterancestors(), _PAGER_DEPTH)]
    inner = (each for each in around if each.tag not in ("body", "html"))
    marks = (each.get(key, "").lower() for each in inner for key in ("class", "id", "aria-label"))
    return any("pager" in mark or "pagin" in mark for mark in marks)


def _address(page: Page, element: Element) -> str | None:
    """Where a control leads: by its link, or by a URL that is spelled out for its script."""
    link = element.get("href", "")
    if url := target(page, link):
        return url
    held = [value for name, value in element.items() if name in ("data-href", "data-url")]
    held += [found[2] for found in _QUOTED.finditer(f"{link} {element.get('onclick', '')}")]
    return next((target(page, each) for each in held if _URL.fullmatch(each)), None)


def _sign(element: Element, is_next: Callable[[Element, int], bool]) -> Sign | None:
    if "next" in element.get("rel", "").lower().split():
        return Sign.REL
    if element.tag == "link":
        return None
    shown = element.get("value", "") if element.tag == "input" else text_of(element)
    words = shown.strip("0123456789 <>«»‹›←→")
    hints = [element.get(key, "") for key in ("aria-label", "title")]
    hints += [image.get("alt", "") for image in element.iter("img", "input")]
    if NEXT.spell(words) or MORE.spell(words) or NEXT.occur_in(*hints, *_classes(element)):
        return Sign.WORD
    if shown in ARROWS:
        return Sign.ARROW
    if (number := _NUMBER.fullmatch(shown)) and is_next(element, int(number[1])):
        return Sign.NUMBER
    return Sign.DOUBLE_ARROW if shown in DOUBLE_ARROWS else None


def _says_more(element: Element, attribute: str) -> bool:
    names = [attribute, *(element.get(key, "") for key in ("class", "id", "aria-label"))]
    if MORE.occur_in(*names) or NEXT.occur_in(attribute):
        return True
    label = text_of(element)
    return len(label) <= _LONGEST_LABEL and (MORE.occur_in(label) or NEXT.spell(label))


def _links_after_current(page: Page) -> set[Element]:
    """The links that show the number after this page's own."""
    links, current = set(), None
    for text in _TEXTS(page.root):
        if not (shown := _LAST_NUMBER.search(text[-_LONGEST_LABEL:])):
            current = None if any(map(str.isalpha, text)) else current
            continue
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        link = holder if holder.tag == "a" else next(holder.iterancestors("a"), None)
        if link is None or _is_current(page, link):
            current = int(shown[1])
        elif int(shown[1]) - 1 == current:
            links.add(link)
    return links


def _is_current(page: Page, link: Element) -> bool:
    is_marked = link.get("aria-current") or CURRENT.occur_in(*_classes(link))
    return bool(is_marked) or target(page, link.get("href", "")) in (None, page.url)


def _counting_on(page: Page) -> Iterator[str]:
    """Links that show by their URL alone, and so in any language, that they turn the page."""
    links = [link.get("href", "") for link in page.root.iter("a")]
    links += filter(_URL.fullmatch, (each.get("value", "") for each in page.root.iter("option")))
    targets = (target(page, link) for link in links)
    return (url for url in targets if url and _is_page_after(page, url))


def _is_page_after(page: Page, url: str) -> bool:
    here = position(page.url)
    may_be_an_id = not here and _LETTER_P.search(url)
    return position(url) == max(here, 1) + 1 and _is_beside(page, url) and not may_be_an_id


def _is_beside(page: Page, url: str) -> bool:
    """Whether a URL is the page's own but for its numbers, or with a part added."""
    return differ_in_numbers(url, page.url) or url.startswith(page.url.rstrip("/"))


def _classes(element: Element) -> list[str]:
    return [each.get("class", "") for each in (element, element.getparent()) if each is not None]
