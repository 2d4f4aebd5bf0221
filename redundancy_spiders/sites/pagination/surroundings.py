"""What stands around a list's records: its count, its index, and buttons that need a script."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from operator import ne

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, TextNode, text_nodes, text_of
from redundancy_spiders.pages.thinning import LONG_RUN
from redundancy_spiders.sites.pagination import words
from redundancy_spiders.sites.pagination.controls import Sign, controls, is_in_pager, target
from redundancy_spiders.values.spelling import fold

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FEWEST_LETTERS = 5
_NAMING_TEXTS = 3
_MOST = 0.7
_LETTER = re.compile(r"[^\W\d_](?:[-–][^\W\d_])?|0[-–]9|#")
_TEXTS_BEFORE_A_BUTTON = 12  # Page numbers and a count may stand between it and the last record.
_LINKS_OF_A_NOTICE = 2
_WIDGET_DEPTH = 4


def texts_around(page: Page, records: Sequence[Element]) -> list[tuple[int, TextNode]]:
    """The texts outside the records, each with its distance from them in texts, nearest first."""
    middle = set(records[LONG_RUN:-LONG_RUN])  # It changes no distance.
    texts = text_nodes(page.root, middle) if middle else page.texts
    inside = {element for record in records if record not in middle for element in record.iter()}
    places = [n for n, node in enumerate(texts) if node.parent in inside]
    if not places:  # The records are copies, or data in a script.
        copied = {node.text for record in records for node in text_nodes(record)}
        places = [n for n, node in enumerate(texts) if node.text in copied]
    if not places:
        return [(1, node) for node in texts]
    taken = set(places)
    outside = ((n, node) for n, node in enumerate(texts) if n not in taken)
    found = [(max(places[0] - n, n - places[-1], 0), node) for n, node in outside]
    return sorted(found, key=lambda each: each[0])


def is_hidden(element: Element) -> bool:
    return any(
        each.get("hidden") is not None or _HIDING_STYLE.search(each.get("style", ""))
        for each in [element, *element.iterancestors()]
    )


def scripted_control(page: Page, records: Sequence[Element], number: int) -> Element | None:
    """The button that leads on from page `number` of these records, but names no address."""
    inside = {element for record in records for element in record.iter()}
    beside = _beside(page, records)
    for element, sign, url in controls(page, lambda _, shown: shown == number + 1):
        if (url and sign is not Sign.BATCH) or element in inside or not is_usable(element):
            continue
        label = text_of(element) or element.get("value", "")
        says_so = words.NEXT.occur_in(label) or words.MORE.occur_in(label)
        is_beside = not beside.isdisjoint(element.iter()) and _comes_after(element, records)
        if is_in_pager(element) or (says_so and is_beside):
            return element
    return None


def offers_page(page: Page, records: Sequence[Element], number: int) -> bool:
    """Whether the pager next to the records has a button with this number, and no address."""
    beside = _beside(page, records)
    return any(
        sign is Sign.NUMBER and not url and is_in_pager(element) and is_usable(element)
        for element, sign, url in controls(page, lambda _, shown: shown == number)
        if not beside.isdisjoint(element.iter())
    )


def letters(page: Page) -> list[str]:
    """The addresses in a page's A to Z index."""
    rows: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for link in page.root.iter("a"):
        if _LETTER.fullmatch(letter := text_of(link)) and is_usable(link):
            row = re.sub(r"\[\d+\]", "", page.root.getroottree().getpath(link))
            if url := target(page, link.get("href", "")):
                rows[row].setdefault(letter, url)
    urls = list(dict.fromkeys(max(rows.values(), key=len, default={}).values()))
    return urls if len(urls) >= _FEWEST_LETTERS else []


def other_parts(page: Page, records: Sequence[Element]) -> list[str]:
    """The other letters of an index, if these records are those of one. A footer's is not."""
    urls = letters(page)
    folder = re.sub(r"\.\w+$|/$", "", page.url.partition("?")[0])
    is_beside = all(url.startswith(folder) for url in urls)
    if urls and (
        page.url in urls or (_share_an_initial(records) and is_beside) or _is_a_letter(page, urls)
    ):
        return [url for url in urls if url != page.url]
    return []


def _is_a_letter(page: Page, urls: Sequence[str]) -> bool:
    """Whether the page's own address is another letter's but for the letter."""
    own = page.url
    return any(len(url) == len(own) and sum(map(ne, url, own)) == 1 for url in urls)


def _share_an_initial(records: Sequence[Element]) -> bool:
    """In the first word of one of their first texts, or in the last, as a surname is."""
    names: defaultdict[tuple[int, int, str], set[str]] = defaultdict(set)
    for record in records:
        for place, node in enumerate(text_nodes(record)[:_NAMING_TEXTS]):
            for end in (0, -1) if (name := fold(node.text).split()) else ():
                if name[end][0].isalpha():
                    names[place, end, name[end][0]].add(f"{name}")
    return max(map(len, names.values()), default=0) >= _MOST * len(records)


def holder_of(records: Sequence[Element]) -> str:
    """The path of the element that holds the records."""
    holder = records[0].getparent() if records else None
    return "" if holder is None else holder.getroottree().getpath(holder)


def shows_an_empty_list(page: Page, holder: str) -> bool:
    """Whether a page without records says so, as a challenge or a notice of a fault does not."""
    texts = [node.text for node in page.texts]
    if not texts:
        return page.root.find(".//script") is None
    if words.FAULT.occur_in(*map(text_of, page.root.iter("title", "h1"))):
        return False
    holders = (
        page.root.xpath(holder) if re.fullmatch(r"(?:/[a-z][a-z\d-]*(?:\[\d+\])?)+", holder) else []
    )
    is_emptied = any(
        all(next(child.iter("th"), None) is not None for child in each.iterchildren("*"))
        and not (each.text or "").strip()
        for each in holders
    )
    return is_emptied or words.NOTHING.occur_in(*texts)


def is_a_notice(page: Page) -> bool:
    """Whether a page is a challenge or an error in place of the site's own, which has a menu."""
    has_menu = len(page.root.findall(".//a[@href]")) > _LINKS_OF_A_NOTICE
    return not has_menu and not shows_an_empty_list(page, "")


def is_usable(element: Element) -> bool:
    around = [element, *islice(element.iterancestors(), _WIDGET_DEPTH)]
    classes = [each.get("class", "") for each in around]
    is_off = any(
        each.get("disabled") is not None
        or each.get("aria-disabled") == "true"
        # A style such as `disabled:opacity-50` is there whether or not it applies.
        or words.DISABLED.occur_in(*(c for c in each.get("class", "").split() if ":" not in c))
        for each in around[:2]
    )
    return not is_off and not is_hidden(element) and not words.SLIDES.occur_in(*classes)


def _beside(page: Page, records: Sequence[Element]) -> set[Element]:
    near = texts_around(page, records)
    return {node.parent for distance, node in near if 0 < distance <= _TEXTS_BEFORE_A_BUTTON}


def _comes_after(element: Element, records: Sequence[Element]) -> bool:
    last = records[-1]
    return next((e for e in last.getroottree().iter() if e in (last, element)), None) is last
