"""The next page of a JSON API: an address, a cursor, a number counted on, or a guess."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from w3lib.url import url_query_cleaner

from redundancy_spiders.sites.pagination.envelope import (
    NEXT,
    Envelope,
    as_count,
    bare,
    is_address,
    named,
)
from redundancy_spiders.sites.pagination.headers import relations
from redundancy_spiders.sites.pagination.totals import Stated
from redundancy_spiders.sites.pagination.turns import Certainty, ParameterPath, Turn

_PAGE_IN_PATH = re.compile(r"^([^?]*/pages?[/_-]?)(\d{1,9})\b")
_TEMPLATE = re.compile(r"\{[?&][\w,*]+\}")  # RFC 6570, as in HAL's links.
_FIRST_ARGUMENT = re.compile(r"\bfirst\s*:\s*[$\w]+")
_AFTER_ARGUMENT = re.compile(r'\bafter\s*:\s*(?:null|"[^"]*")')
_CURSOR_VARIABLE = re.compile(r"\bafter\s*:\s*\$(\w+)")

_GROUP = "(?:pagination|paging|page)?"  # As in `page[offset]`.
_PAGE = re.compile(rf"{_GROUP}(?:current)?page(?:number|num|no|index)?|p|pg")
_OFFSET = re.compile(rf"{_GROUP}(?:offset|skip|start(?:at|index|row)?|from)|resultoffset")
_CURSOR = re.compile(
    rf"{_GROUP}(?:(?:end|start|next)?cursor(?:mark)?|after|marker)"
    r"|continuation(?:token)?|(?:next|page|nextpage|skip|pagination)token|scrollid"
)
_LAST_ID = re.compile(r"(?:starting|start)?after(?:id)?|since(?:id)?")
_SIZE = re.compile(rf"{_GROUP}(?:limit|size|perpage|pagesize|rows|top|take|maxresults|count)")
_HAS_MORE = re.compile(r"has(?:more|next)(?:pages?|results|items)?|more|exceededtransferlimit")
_IS_LAST = re.compile(r"(?:is)?last(?:page)?")
_PAGES = re.compile(r"(?:x|xwp|xpagination)?(?:(?:total|num|nb)?pages|pagecount|lastpage)")
_TOTAL = re.compile(
    r"(?:x|xwp|xpagination|hydra)?total(?:count|results|items|records|elements|hits|entries|rows"
    r"|size)?|numfound|nbhits|(?:odata|.*rows|.*results?)count"
)
_FILTER = re.compile(r"query|filters?|range|where|aggs")
_END_OF_A_RANGE = re.compile(r"to|until")
_COUNT, _NUMBER = re.compile("count"), re.compile("number")
_RANGE_HEADER = re.compile(r"\d+-\d+/(\d+)")

_USUAL_SIZES = (10, 20, 25, 30, 50, 100, 200, 250, 500, 1000)
_OFFSET_NAMES = ("offset", "start", "skip", "from", "$skip")
_CURSOR_NAMES = ("cursor", "after", "page_token", "pageToken", "start_cursor", "next")


def read(asked: Turn, envelope: Envelope, headers: Mapping[str, str]) -> tuple[Stated, list[Turn]]:
    """What a reply says of its list, and the requests that may give the next page, best first."""
    stated, links = _stated(envelope, asked, headers), relations(headers.get("link", ""))
    if "next" in links:
        return stated._replace(has_more=stated.has_more or None), [_at(asked, links["next"])]
    if not links.keys().isdisjoint({"prev", "previous", "first", "last"}):
        return stated._replace(has_more=False), []
    return stated, _turns(asked, envelope, stated)


def first_page(second: str) -> str:
    """The address of a list's first page, from that of its second."""
    turn = Turn(second)
    sent = turn.parameters()
    for place, value in named(sent, _PAGE).items():
        if number := as_count(value):
            return turn.sending(place, number - 1).url
    for place in named(sent, _OFFSET):
        return turn.sending(place, 0).url
    for place in named(sent, _CURSOR) | named(sent, _LAST_ID):
        return url_query_cleaner(second, [str(place[1])], remove=True, unique=False)
    return _PAGE_IN_PATH.sub(lambda found: f"{found[1]}{int(found[2]) - 1}", second)


def _stated(envelope: Envelope, asked: Turn, headers: Mapping[str, str]) -> Stated:
    sent = _sent(asked)
    heard: dict[ParameterPath, Any] = {(name,): value for name, value in headers.items()}
    totals = [envelope.count(_TOTAL), *map(as_count, named(heard, _TOTAL).values())]
    totals += map(int, _RANGE_HEADER.findall(headers.get("content-range", "")))
    if (count := envelope.count(_COUNT)) not in map(as_count, named(sent, _SIZE).values()):
        totals.append(count)
    pages = [envelope.count(_PAGES), *map(as_count, named(heard, _PAGES).values())]
    positions = [*named(sent, _PAGE).values(), *named(sent, _OFFSET).values()]
    positions += [found[2] for found in _PAGE_IN_PATH.finditer(asked.url)]
    cursors = [*named(sent, _CURSOR).values(), *named(sent, _LAST_ID).values()]
    return Stated(
        total=next(filter(None, totals), None),
        pages=next(filter(None, pages), None),
        has_more=_has_more(envelope, sent),
        is_midway=any((as_count(each) or 0) > 1 for each in positions)
        or any(each not in (None, "", "*") for each in cursors),
    )


def _turns(asked: Turn, envelope: Envelope, stated: Stated) -> list[Turn]:
    if stated.has_more is False:
        return []
    asked = asked._replace(certainty=Certainty.LIKELY)
    turns = list(_by_what_is_named(asked, envelope))
    if not turns and (envelope.size or stated.has_more or stated.pages):
        turns = list(_counted_on(asked, envelope, stated))
    if not turns and envelope.size:
        turns = [*_echoed(asked, envelope, stated), *_guesses(asked, envelope, stated)]
    distinct: dict[object, Turn] = {}
    for turn in turns:
        distinct.setdefault((turn.url, turn.body), turn)
    return [turn for key, turn in distinct.items() if key != (asked.url, asked.body)]


def _has_more(envelope: Envelope, sent: dict[ParameterPath, Any]) -> bool | None:
    flags = [each for each in envelope.named(_HAS_MORE).values() if isinstance(each, bool)]
    flags += [not each for each in envelope.named(_IS_LAST).values() if isinstance(each, bool)]
    if flags:
        return flags[0]
    if not (nexts := envelope.named(NEXT).values()):
        return None
    ways = [each for each in nexts if each and each != -1]
    if any(map(is_address, ways)):
        return None  # Some give an address on every page, and the request will tell.
    return any(each not in sent.values() for each in ways)


def _by_what_is_named(asked: Turn, envelope: Envelope) -> Iterator[Turn]:
    """An address is followed. A number or a cursor needs a parameter to be sent in."""
    sent = _sent(asked)
    given = envelope.named(NEXT) or ({} if named(sent, _PAGE) else envelope.named(_CURSOR))
    given = {at: v for at, v in given.items() if v and not bare(at[-1]).startswith("start")}
    for place, value in given.items():
        if is_address(value) and not _CURSOR.search(bare(place[-1])):
            yield _at(asked, value)
            return
    for place, value in given.items():
        key = str(place[-1])
        rest = re.sub(r"^next[_-]?(.?)", lambda start: start[1].lower(), key, flags=re.IGNORECASE)
        if as_count(value) is not None and not _CURSOR.search(bare(key)):
            known = [*named(sent, _PAGE), *named(sent, _OFFSET)]
            names = [rest or "page", "offset", *_CURSOR_NAMES]
        else:
            known = list(named(sent, _CURSOR))
            declared = _CURSOR_VARIABLE.findall(" ".join(map(str, sent.values())))
            names = [*declared, "after" if bare(key) == "endcursor" else rest, *_CURSOR_NAMES, key]
        names = list(filter(None, names))
        known = known or [at for at in sent if at[-1] in names]
        yield from (asked.sending(at, value) for at in known[:1])
        if not known:
            yield from _in_the_query(asked, value)
            yield from (_guess(asked, name, value) for name in names)
        if not known and re.fullmatch(r"[\w./-]*[./][\w./-]*", str(value)):
            yield _at(asked, str(value))._replace(certainty=Certainty.GUESSED)


def _in_the_query(asked: Turn, cursor: object) -> Iterator[Turn]:
    """A GraphQL query that has no variable for its cursor gets it as an argument."""
    for place, text in _sent(asked).items():
        if place[-1] == "query" and not _CURSOR_VARIABLE.search(query := str(text)):
            query = _AFTER_ARGUMENT.sub("", query)
            if first := _FIRST_ARGUMENT.search(query):
                query = f"{query[: first.end()]} after: {json.dumps(cursor)}{query[first.end() :]}"
                yield asked.sending(place, query)._replace(certainty=Certainty.GUESSED)


def _sent(asked: Turn) -> dict[ParameterPath, Any]:
    """A request's parameters but for its filters, where `from` may be a year or a price."""
    sent = asked.parameters()
    is_range = bool(named(sent, _END_OF_A_RANGE))
    return {
        place: value
        for place, value in sent.items()
        if not any(_FILTER.fullmatch(bare(key)) for key in place[1:-1])
        and not (is_range and place[-1] == "from" and place[0] == "query")
    }


def _counted_on(asked: Turn, envelope: Envelope, stated: Stated) -> Iterator[Turn]:
    """The request knows best what its position is called."""
    sent = _sent(asked)
    for names, step in ((_PAGE, 1), (_OFFSET, envelope.size)):
        for place, value in named(sent, names).items():
            if (number := as_count(value)) is not None:
                # An offset may count from 1, and a total may be that of this page alone.
                is_last = step < (stated.total or math.inf) < number + step
                if names is _PAGE:
                    is_last = number >= (stated.pages or math.inf)
                after = number + step if isinstance(value, int) else str(number + step)
                yield asked if is_last else asked.sending(place, after)
                return
    if in_path := _PAGE_IN_PATH.match(asked.url):
        yield asked._replace(url=f"{in_path[1]}{int(in_path[2]) + 1}{asked.url[in_path.end() :]}")
    for place, value in named(sent, _LAST_ID).items():
        if (last := _last_id(envelope)) is not None and value and not re.match(r"\d+-", str(value)):
            yield asked.sending(place, last)


def _echoed(asked: Turn, envelope: Envelope, stated: Stated) -> Iterator[Turn]:
    """The position that the reply gives, counted on under its likely names."""
    for names, step in ((_PAGE, 1), (_NUMBER, 1), (_OFFSET, envelope.size)):
        for place, value in envelope.named(names).items():
            if (number := as_count(value)) is not None and (stated.pages or names is not _NUMBER):
                key = str(place[-1])
                spellings = [key, *(f"{group}[{key}]" for group in place[-2:-1])]
                spellings.insert(0 if step == 1 else 2, "page" if step == 1 else "offset")
                yield from (_guess(asked, name, number + step) for name in spellings)


def _guesses(asked: Turn, envelope: Envelope, stated: Stated) -> Iterator[Turn]:
    """The usual parameters: all if more is promised, and a few if the page merely looks full."""
    size, limits = envelope.size, named(asked.parameters(), _SIZE)
    is_promised = stated.has_more or (stated.total or 0) > size or (stated.pages or 0) > 1
    is_limited = size in map(as_count, limits.values())
    if not is_promised and not is_limited and (stated.total or size not in _USUAL_SIZES):
        return
    if stated.has_more and (last := _last_id(envelope)) is not None:
        yield from (_guess(asked, name, last) for name in ("starting_after", "after"))
    # Page 1 comes first, or the second page of those that count from 0 would be skipped.
    steps = [("page", 1), ("page", 2)]
    steps += [(name, size) for name in _OFFSET_NAMES[: None if is_promised or is_limited else 1]]
    for place in limits:  # Its like: `page[offset]` for `page[limit]`, and `_page` for `_limit`.
        if affixes := re.fullmatch(r"(\w+\[|[_$])\w+(\]?)", str(place[-1])):
            alike = [*steps, ("number", 1), ("number", 2)]
            steps = [(f"{affixes[1]}{name}{affixes[2]}", n) for name, n in alike] + steps
    yield from (_guess(asked, name, number) for name, number in steps)


def _at(asked: Turn, address: str) -> Turn:
    with suppress(ValueError):  # A malformed one is refused when its turn comes.
        address = urljoin(asked.url, _TEMPLATE.sub("", address)).partition("#")[0]
    return asked._replace(url=address, certainty=Certainty.NAMED)


def _guess(asked: Turn, name: str, value: object) -> Turn:
    return asked.sending(asked.place_for(name), value)._replace(certainty=Certainty.GUESSED)


def _last_id(envelope: Envelope) -> object:
    last = envelope.records[-1] if envelope.records else None
    return last.get("id") if isinstance(last, dict) else None
