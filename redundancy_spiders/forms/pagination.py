"""Finding the next page of results."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import islice
from urllib.parse import unquote, urlsplit

from redundancy_spiders.forms.finding import is_harmless
from redundancy_spiders.forms.model import Form, Submission
from redundancy_spiders.forms.words import NEXT, PAGING
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, text_of

_ARROWS = frozenset(">›→❯▶►")
_DOUBLE_ARROWS = frozenset({"»", ">>"})
_POST_BACK = re.compile(r"__doPostBack\('([^']*)', ?'([^']*)'\)")  # ASP.NET's links are these.
_NUMBERED_PART = re.compile(r"([^\W\d]+)[=/_$-]?(\d{1,9})")
_PAGER_DEPTH = 4


class _Sign(IntEnum):
    """How a control says that it leads to the next page, the surest way first."""

    REL = auto()
    WORD = auto()
    ARROW = auto()
    NUMBER = auto()
    DOUBLE_ARROW = auto()  # Beside a single arrow or numbers, it leads to the last page.


def next_pages(page: Page, number: int, search_url: str, forms: list[Form]) -> list[Submission]:
    """The ways from a search's page `number` to the next, the likeliest first."""
    result_paths = {_path(page.url), _path(search_url)}
    ranks: dict[Submission, tuple[int, ...]] = {}
    for element, sign in sorted(_signs(page, number + 1), key=lambda found: found[1]):
        if submission := _followed(element, page, forms, result_paths):
            position = _position(submission)
            is_paging = sign is _Sign.REL or _is_in_pager(element) or position >= number
            stays = _path(submission.url) in result_paths
            # A bare number may be a filter, and a bare "Next" a title.
            if is_paging or (stays and sign is not _Sign.NUMBER):
                ranks.setdefault(submission, (not is_paging, sign, not stays, -position))
    return sorted(ranks, key=ranks.__getitem__)


def _signs(page: Page, wanted: int) -> Iterator[tuple[Element, _Sign]]:
    for element in page.root.iter("a", "link", "button", "input"):
        shown = element.get("value", "") if element.tag == "input" else text_of(element)
        hints = [element.get(key, "") for key in ("aria-label", "title")]
        hints += [image.get("alt", "") for image in element.iter("img", "input")]
        parent = element.getparent()
        classes = [each.get("class", "") for each in (element, parent) if each is not None]
        if "next" in element.get("rel", "").lower().split():
            yield element, _Sign.REL
        elif element.tag == "link":
            continue
        elif NEXT.spell(shown.strip("0123456789 >»›")) or NEXT.occur_in(*hints, *classes):
            yield element, _Sign.WORD
        elif shown in _ARROWS:
            yield element, _Sign.ARROW
        elif shown.strip("[] ") == str(wanted):
            yield element, _Sign.NUMBER
        elif shown in _DOUBLE_ARROWS:
            yield element, _Sign.DOUBLE_ARROW


def _followed(
    element: Element, page: Page, forms: list[Form], result_paths: set[str]
) -> Submission | None:
    """What clicking would request. A form must go where the search went, and be harmless."""
    link = element.get("href", "").strip()
    post_back = _POST_BACK.search(link)
    if link and not post_back:
        url = (page.absolute(link) or "").partition("#")[0]
        return Submission(url) if url.startswith("http") and not link.startswith("#") else None
    for form in forms:
        button = next((each for each in form.buttons if each.element is element), None)
        if not button and not (post_back and form.element in element.iterancestors("form")):
            continue
        if _path(form.action(button)) in result_paths and is_harmless(form, button):
            event = (
                {"__EVENTTARGET": post_back[1], "__EVENTARGUMENT": post_back[2]}
                if post_back
                else {}
            )
            return form.submit(event, button)
    return None


def _is_in_pager(element: Element) -> bool:
    around = [element, *islice(element.iterancestors(), _PAGER_DEPTH)]
    marks = (each.get(key, "").lower() for each in around for key in ("class", "id", "aria-label"))
    return any("pager" in mark or "pagin" in mark for mark in marks)


def _position(submission: Submission) -> int:
    """The number in a request's `page=2`, `/seite-2` or `start=20`, and 0 if it has none."""
    url = urlsplit(submission.url)
    parts = f"{url.path} {url.query} {unquote(submission.body or b'')}"
    numbered = _NUMBERED_PART.findall(parts)
    return max((int(number) for name, number in numbered if PAGING.occur_in(name)), default=0)


def _path(url: str) -> str:
    return urlsplit(url).path.partition(";")[0]
