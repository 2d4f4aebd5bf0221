"""The next page of a JSON API: a link, a cursor, a page number or an offset."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, unquote_plus, urlsplit

_ENVELOPE_DEPTH = 5
_URL = re.compile(r"https?://|\?|\.{0,2}/.*[/?.]|/[a-z]+$|[\w./-]+\?")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?!\S)")
_PAGE_IN_PATH = re.compile(r"^([^?]*/pages?[/_-]?)(\d{1,9})\b")

# Names are compared in lower case, and without their punctuation.
_NEXT = re.compile(
    r"(?:odata|hydra|links?|paging|pagination)?next(?:page|records)?(?:url|uri|link|href)?"
    r"|next(?:page)?(?:cursor(?:mark)?|token|key|number|offset|start)"
)
_CURSOR = re.compile(r"(?:end)?cursor(?:mark)?|after|continuation(?:token)?|(?:next|page)token")
_PAGE = re.compile(r"(?:current)?page(?:number|num|no|index)?|p|pg")
_OFFSET = re.compile(r"(?:page)?offset|skip|start(?:at|index)?|from")
_HAS_MORE = re.compile(r"has(?:more|next)(?:pages?|results|items)?|more")
_LAST_PAGE = re.compile(r"(?:total|num|nb)?pages|pagecount|lastpage")
_TOTAL = re.compile(r"total(?:count|results|items|records|elements|hits)?|numfound")

Envelope = dict[str, Any]
"""What a response says beside its records, by the innermost key."""


def next_urls(url: str, document: Any) -> list[str]:
    """What the response names as its next page, or else this one's URL counted on."""
    return urls_after(url, document, max(map(len, _lists_of_objects(document)), default=0))


def urls_after(url: str, document: Any, size: int) -> list[str]:
    """The same, for a response that is known to hold `size` records."""
    envelope = dict(_entries(document))
    if not size or _value(envelope, _HAS_MORE) is False:
        return []
    fields = dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
    if named := [key for key in envelope if _NEXT.fullmatch(_bare(key))]:
        return [_named(url, fields, key, envelope[key]) for key in named if envelope[key]]
    if (key := _key(envelope, _CURSOR)) and not _key(fields, _PAGE):
        return [_named(url, fields, key, envelope[key])] if envelope[key] else []
    return list(_counted_on(url, fields, envelope, size))


def words_beside_records(document: Any) -> dict[str, str]:
    """The texts outside any array. Of a list's page these are few, as its ids have digits."""
    texts = ((key, value) for key, value in _entries(document) if isinstance(value, str))
    return {key: text for key, text in texts if _WORD.search(text) and not _URL.match(text)}


def _named(url: str, fields: dict[str, str], key: str, value: object) -> str:
    """The URL for a link, a cursor or a number that the response gives under a key."""
    if isinstance(value, str) and _URL.match(value) and not _CURSOR.search(_bare(key)):
        return value
    rest = re.sub(r"^next[_-]?(.?)", lambda start: start[1].lower(), key, flags=re.IGNORECASE)
    if str(value).isdecimal() and not _CURSOR.search(_bare(key)):
        name = _key(fields, _PAGE) or _key(fields, _OFFSET) or rest or "page"
    elif _bare(key) == "endcursor":
        name = _key(fields, _CURSOR) or "after"
    else:
        name = _key(fields, _CURSOR) or rest or "cursor"
    return _with_field(url, name, value)


def _counted_on(url: str, fields: dict[str, str], envelope: Envelope, size: int) -> Iterator[str]:
    total = _count(_value(envelope, _TOTAL))
    for said in (fields, envelope):  # The URL knows best what the parameter is called.
        if (key := _key(said, _PAGE)) and (number := _count(said[key])) is not None:
            if number != _count(_value(envelope, _LAST_PAGE)):
                yield _with_page(url, key if said is fields else None, number + 1)
            return
        if (key := _key(said, _OFFSET)) and (offset := _count(said[key])) is not None:
            # An offset may count from 1, and a total may be that of this page alone.
            if total is None or total <= size or offset + size <= total:
                yield _with_field(url, key, offset + size)
            return
    if in_path := _PAGE_IN_PATH.match(url):
        yield _with_page(url, None, int(in_path[2]) + 1)
    elif _value(envelope, _HAS_MORE) or (total or 0) > size:
        yield _with_page(url, None, 2)


def _entries(value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The scalars outside any record. A link that is an object stands for its URL."""
    if not isinstance(value, dict) or depth == _ENVELOPE_DEPTH:
        return
    for key, inner in value.items():
        if isinstance(inner, list):
            links = (each for each in inner if isinstance(each, dict))
            yield from (("next", _href(each)) for each in links if each.get("rel") == "next")
        elif not isinstance(inner, dict):
            yield ("has_next" if inner is True and _NEXT.fullmatch(_bare(key)) else key), inner
        elif _NEXT.fullmatch(_bare(key)) and _href(inner):
            yield key, _href(inner)
        else:
            yield from _entries(inner, depth + 1)


def _lists_of_objects(value: Any) -> Iterator[list[Any]]:
    """The outermost arrays of objects, but for those of links."""
    if isinstance(value, dict):
        for inner in value.values():
            yield from _lists_of_objects(inner)
    elif isinstance(value, list):
        yield [each for each in value if isinstance(each, dict) and "rel" not in each]


def _href(link: dict[str, Any]) -> Any:
    return link.get("href") or link.get("url") or link.get("link")


def _with_page(url: str, key: str | None, number: int) -> str:
    if key is None and _PAGE_IN_PATH.match(url):
        return _PAGE_IN_PATH.sub(lambda found: f"{found[1]}{number}", url)
    return _with_field(url, key or "page", number)


def _with_field(url: str, key: str, value: object) -> str:
    """The other fields stay as they were written."""
    address, _, query = url.partition("?")
    others = [f for f in query.split("&") if f and unquote_plus(f.partition("=")[0]) != key]
    return f"{address}?" + "&".join([*others, f"{quote(key)}={quote(str(value), safe='')}"])


def _key(said: Envelope, names: re.Pattern[str]) -> str | None:
    return next((key for key in said if names.fullmatch(_bare(key))), None)


def _value(said: Envelope, names: re.Pattern[str]) -> Any:
    return said.get(_key(said, names) or "")


def _count(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"\d{1,9}", str(value)) else None


def _bare(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()
