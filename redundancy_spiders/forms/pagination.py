"""The next page of a list whose pager sends a form."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from redundancy_spiders.forms.finding import is_harmless
from redundancy_spiders.forms.model import Form, Submission
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites.pagination.controls import Sign, controls, is_in_pager
from redundancy_spiders.sites.pagination.numbers import path_of, position
from redundancy_spiders.sites.pagination.surroundings import is_usable

# ASP.NET's links are these.
_POST_BACK = re.compile(
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*(['"])(.*?)\1,\s*(['"])(.*?)\3"""
)


def next_submissions(
    page: Page, number: int, forms: list[Form], results: Collection[str] = ()
) -> list[Submission]:
    """The ways from a list's page `number` to the next, the likeliest first.

    `results` are URLs that are known to show the list. A plain "Next" may only be sent to those.
    """
    ranks: dict[Submission, tuple[int, ...]] = {}
    for element, sign in _controls(page, number):
        for way in _submitted(element, forms):
            place = position(way.url, unquote(way.body or b""))
            is_paging = is_in_pager(element) or place >= number
            stays = path_of(way.url) in map(path_of, results)
            is_own = stays or path_of(way.url) == path_of(page.url)
            # A bare number may be a filter, and a bare "Next" a step of an order.
            if (is_paging and is_own) or (stays and sign is not Sign.NUMBER):
                ranks.setdefault(way, (not is_paging, sign, -place))
    return sorted(ranks, key=ranks.__getitem__)


def may_be_pressed(element: Element, forms: list[Form]) -> bool:
    """A button of a form that logs in, orders or sends a message may not."""
    buttons = ((form, each) for form in forms for each in form.buttons if each.element is element)
    return all(is_harmless(form, button) for form, button in buttons)


def _controls(page: Page, number: int) -> Iterator[tuple[Element, Sign]]:
    for element, sign, url in controls(page, lambda _, shown: shown == number + 1):
        if not url and is_usable(element):
            yield element, sign
    for link in page.root.iter("a"):  # Past its tenth page a grid shows only "...".
        if (event := _post_back(link)) and event["__EVENTARGUMENT"] == f"Page${number + 1}":
            yield link, Sign.NUMBER


def _post_back(element: Element) -> dict[str, str]:
    found = _POST_BACK.search(unquote(f"{element.get('href', '')} {element.get('onclick', '')}"))
    return {"__EVENTTARGET": found[2], "__EVENTARGUMENT": found[4]} if found else {}


def _submitted(element: Element, forms: list[Form]) -> Iterator[Submission]:
    """What clicking would send, if that is harmless."""
    event = _post_back(element)
    for form in forms:
        if button := next((each for each in form.buttons if each.element is element), None):
            if is_harmless(form, button):
                yield form.submit({}, button)
        elif event and form.element in element.iterancestors("form"):
            # One form holds the whole page, its login box too. The event says what is meant.
            is_for_the_pager = event["__EVENTARGUMENT"].startswith("Page$") or is_in_pager(element)
            if is_for_the_pager or is_harmless(form, None):
                yield form.submit(event, None)
