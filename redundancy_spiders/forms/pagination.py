"""Finding the next page of a search's results, which may take a form to reach."""

from __future__ import annotations

import re
from urllib.parse import unquote

from redundancy_spiders.forms.finding import is_harmless
from redundancy_spiders.forms.model import Form, Submission
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.pagination.controls import Sign, controls, is_in_pager
from redundancy_spiders.pagination.numbers import path_of, position

_POST_BACK = re.compile(r"__doPostBack\('([^']*)', ?'([^']*)'\)")  # ASP.NET's links are these.


def next_submissions(
    page: Page, number: int, search_url: str, forms: list[Form]
) -> list[Submission]:
    """The ways from a search's page `number` to the next, the likeliest first."""
    result_paths = {path_of(page.url), path_of(search_url)}
    ranks: dict[Submission, tuple[int, ...]] = {}
    for element, sign, url in controls(page, lambda _, shown: shown == number + 1):
        way = Submission(url) if url else _submitted(element, forms, result_paths)
        if way:
            place = position(way.url, unquote(way.body or b""))
            is_paging = sign is Sign.REL or is_in_pager(element) or place >= number
            stays = path_of(way.url) in result_paths
            # A bare number may be a filter, and a bare "Next" a title.
            if is_paging or (stays and sign is not Sign.NUMBER):
                ranks.setdefault(way, (not is_paging, sign, not stays, -place))
    return sorted(ranks, key=ranks.__getitem__)


def _submitted(element: Element, forms: list[Form], result_paths: set[str]) -> Submission | None:
    """What clicking would send. The form must go where the search went, and be harmless."""
    post_back = _POST_BACK.search(element.get("href", ""))
    for form in forms:
        button = next((each for each in form.buttons if each.element is element), None)
        if not button and not (post_back and form.element in element.iterancestors("form")):
            continue
        if path_of(form.action(button)) in result_paths and is_harmless(form, button):
            event = {}
            if post_back:
                event = {"__EVENTTARGET": post_back[1], "__EVENTARGUMENT": post_back[2]}
            return form.submit(event, button)
    return None
