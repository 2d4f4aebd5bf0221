"""What a list says of its own length, and whether the rows that were got come up to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import LINE_TAGS, Element, text_of
from redundancy_spiders.sites.pagination import words
from redundancy_spiders.sites.pagination.numbers import position
from redundancy_spiders.sites.pagination.surroundings import is_hidden, texts_around
from redundancy_spiders.values.spelling import fold, singular

_LONGEST_LINE = 120
_NEAR = 60  # Texts between a bare count and the records. Sortings and filters stand there.
_NOUN_WITHIN = 3  # Words after the number, as in "48 open nursing jobs".
_WORDS_OF_A_COUNT = 14
_LEVELS = 3
_ADVERTS = 0.25  # The share by which a page's rows may differ from what it says that it shows.

_N = r"(?<![\d.,:/$€£#])(\d{1,3}(?:[,.' ]\d{3})+|\d{1,9})(?![.,:]?\d)"
_BETWEEN = r"([^\d\n]{1,30}?)"
_RANGE = re.compile(rf"{_N} ?(?:[-–—~～〜]|[^\W\d]{{1,7}}) ?{_N}{_BETWEEN}{_N}")
_PART = re.compile(rf"{_N}{_BETWEEN}(\d{{1,3}}(?:[,.' ]\d{{3}})+|\d{{1,9}})(?![.,:/]?\d)")
_RANGE_START = re.compile(r"\d ?[-–—~～〜] ?$")
_NUMBER = re.compile(_N)
_NO_COUNT = "a button label option aside footer nav".split()


class Stated(NamedTuple):
    total: int | None = None
    pages: int | None = None
    has_more: bool | None = None
    """Whether the page says that another follows. None if it does not say."""
    is_rounded: bool = False
    is_midway: bool = False
    """It is not the list's first page."""


def stated_on(page: Page, records: Sequence[Element]) -> Stated:
    """Read "1-10 of 48", "Page 1 of 5" or "48 jobs" from the text around an HTML list."""
    lines = list(_lines(page, records))
    stated = Stated(is_midway=position(page.url) > 1)
    for line, _, _ in lines:
        if place := _page_of_pages(line):
            number, pages = place
            stated = Stated(None, pages, number < pages, is_midway=number > 1)
            break
    for line, _, _ in lines:
        if shown := _range_of_total(line, len(records)):
            first, last, total = shown
            is_rounded = words.ABOUT.occur_in(line)
            has_more = stated.has_more or (last < total and not is_rounded)
            return Stated(total, stated.pages, has_more if first else None, is_rounded, first > 1)
    subject = _subject(page)
    counts = [
        (count, words.ABOUT.occur_in(line))
        for line, element, distance in lines
        if 0 < distance <= _NEAR and not _is_a_facet(element)
        for count in _counts(line, element, subject)
        if count >= (1 - _ADVERTS) * len(records)
        and not (count == len(records) and words.SHOWING.occur_in(line))
    ]
    # The nearest, as a site also boasts of all that it has.
    for total, is_rounded in sorted(counts, key=lambda count: count[0] != len(records)):
        return stated._replace(total=total, is_rounded=is_rounded)
    return stated


def _lines(page: Page, records: Sequence[Element]) -> Iterator[tuple[str, Element, int]]:
    """The short lines with a number outside the records, the nearest first."""
    seen: set[Element] = set()
    for distance, node in texts_around(page, records):
        if not any(map(str.isdigit, node.text)) or is_hidden(node.parent):
            continue
        for element in [node.parent, *islice(node.parent.iterancestors(), _LEVELS)]:
            if element in seen:
                break
            seen.add(element)
            text = text_of(element)
            if len(text) > _LONGEST_LINE:
                if element is node.parent and len(node.text) <= _LONGEST_LINE:
                    yield node.text, element, distance
                break
            yield from ((line, node.parent, distance) for line in text.splitlines())
            if element.tag in LINE_TAGS:
                break


def _page_of_pages(line: str) -> tuple[int, int] | None:
    for found in _PART.finditer(line):
        before, number, pages = line[: found.start()].split(), _value(found[1]), _value(found[3])
        is_page = words.PAGE.spell("".join(before[-1:])) or words.PAGE_AFTER.occur_in(
            line[found.end() :][:4]
        )
        is_page &= not words.RESULTS.spell("".join(line[found.end() :].split()[:1]))
        if is_page and _says_of(found[2]) and 0 < number <= pages:
            return number, pages
    return None


def _range_of_total(line: str, size: int) -> tuple[int, int, int] | None:
    """The first row, the last and the total. In "10 of 48" the first is 0."""
    slack = max(_ADVERTS * size, 1)
    for found in _RANGE.finditer(line):
        first, last, total = (_value(found[group]) for group in (1, 2, 4))
        if _says_of(found[3]) and last <= total and abs(last - first + 1 - size) <= slack:
            return max(first, 1), last, total
    for found in _PART.finditer(line):
        shown, total = _value(found[1]), _value(found[3])
        # "42 results of 9,000 cases" is a whole selection.
        is_of_rows = words.SHOWING.occur_in(line) or words.RESULTS.occur_in(line[found.end() :])
        if is_of_rows and _says_of(found[2]) and shown <= total and abs(shown - size) <= slack:
            return 0, shown, total
    return None


def _counts(line: str, element: Element, subject: set[str]) -> Iterator[int]:
    """The numbers that count results, or whatever the page's heading says that it lists."""
    around = [element, *element.iterancestors()]
    if any(each.tag in _NO_COUNT for each in around) or words.NO_TOTAL.occur_in(line):
        return
    marks = [each.get(key, "") for each in around[:_LEVELS] for key in ("class", "id")]
    is_marked = words.COUNT.occur_in(*marks) or words.FOUND.occur_in(line)
    numbers = list(_NUMBER.finditer(line))
    for found in numbers:
        before, rest = line[: found.start()], line[found.end() :]
        after = fold(re.split(r"[\d,.|·:(]", rest)[0]).split()[:_NOUN_WITHIN]
        if _RANGE_START.search(before):
            continue
        if not re.match(r"\+?(?:[ )]|$|[^\x00-\u2e7f])", rest) or _is_year(found[1], before):
            continue
        if words.UNITS.occur_in(*(after[:1] or [before])):
            continue
        is_labelled = not after and before.rstrip().endswith((":", "(", "："))
        nouns = fold(before).split()[-_NOUN_WITHIN:] if is_labelled else after
        opens_line = is_labelled or all(map(_may_open, fold(before).split()))
        is_subject = opens_line and not subject.isdisjoint(map(singular, nouns))
        is_brief = len(numbers) == 1 and len(line.split()) <= _WORDS_OF_A_COUNT
        is_alone = is_marked and is_brief and nouns and (opens_line or after)
        if words.RESULTS.occur_in(*nouns) or is_subject or is_alone:
            yield _value(found[1])


def _is_a_facet(element: Element) -> bool:
    """Whether it is one of a row of counts, such as those of a list's categories."""
    for item in [element, *islice(element.iterancestors(), _LEVELS)]:
        if item.tag == "li":
            others = [*item.itersiblings("li"), *item.itersiblings("li", preceding=True)]
            return sum(bool(_NUMBER.search(text_of(each))) for each in others[:_LEVELS]) > 1
    return False


def _may_open(word: str) -> bool:
    return any(each.spell(word) for each in (words.ABOUT, words.SHOWING, words.FOUND))


def _is_year(digits: str, before: str) -> bool:
    is_counted = words.FOUND.occur_in(before) or before.rstrip().endswith(":")
    return bool(re.fullmatch(r"19[5-9]\d|20[0-4]\d", digits)) and not is_counted


def _subject(page: Page) -> set[str]:
    """The plurals in the page's heading, without their endings."""
    headings = fold(" ".join(map(text_of, page.root.iter("h1", "title")))).split()
    return {singular(word) for word in headings if singular(word) != word}


def _says_of(text: str) -> bool:
    return text.strip() == "/" or words.OF.occur_in(text)


def _value(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))
