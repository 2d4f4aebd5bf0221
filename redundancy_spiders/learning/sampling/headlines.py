"""What a page says that it is about, read without parsing it."""

from __future__ import annotations

import re
from html import unescape
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from redundancy_spiders.pages.text import squeeze

_MOST_HEADINGS = 3
_MOST_OWN_TEXTS = 8
_LONGEST = 300

_HEADLINE = re.compile(r"<(title|h1)\b[^<>]*>(.{0,2000}?)</\1", re.IGNORECASE | re.DOTALL)
_SOCIAL_TITLE = re.compile(r"<meta\b[^<>]*og:title[^<>]*>")
_CONTENT = re.compile(r"""content=(["'])(.*?)\1""", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_TAGGED_TEXT = re.compile(
    r"<(?!script|style|option)([a-zA-Z][^<>]{0,200})>\s*([^<>\s][^<>]{0,80})<"
)
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?\.[a-z]{3,5}$")
_URL_SPACE = re.compile(r"[-_+]")


class HeadlineReader:
    """Reads the headlines of one site's pages, and learns as it goes what all of them repeat."""

    def __init__(self) -> None:
        self._titles: set[tuple[str, ...]] = set()
        self._template: set[tuple[str, str]] | None = None

    def read(self, html: str) -> tuple[str, ...]:
        found = headlines(html)
        if found not in self._titles:
            self._titles.add(found)
            return found
        # The site gives its pages one title, so the name is among the first texts that differ.
        if self._template is None:
            self._template = set(_TAGGED_TEXT.findall(html))
        texts = (match.groups() for match in _TAGGED_TEXT.finditer(html))
        own = (_plain(pair[1]) for pair in texts if pair not in self._template)
        return (*found, *islice(own, _MOST_OWN_TEXTS))


def headlines(html: str) -> tuple[str, ...]:
    """The texts of a page's title, first main headings and Open Graph title."""
    found = [match[2] for match in islice(_HEADLINE.finditer(html), 1 + _MOST_HEADINGS)]
    if (meta := _SOCIAL_TITLE.search(html)) and (content := _CONTENT.search(meta[0])):
        found.append(content[2])
    return tuple(dict.fromkeys(filter(None, map(_plain, found))))


def url_names(url: str) -> list[str]:
    """The parts of a URL that may spell a name: its last two segments and its query's values."""
    parts = urlsplit(url)
    segments = _FILE_ENDING.sub("", parts.path).strip("/").split("/")
    pieces = [unquote(segment) for segment in segments[-1 if parts.scheme == "file" else -2 :]]
    pieces += [value for _, value in parse_qsl(parts.query)] if parts.query else []
    return [_URL_SPACE.sub(" ", piece) for piece in pieces if piece and not piece.isdigit()]


def _plain(markup: str) -> str:
    return squeeze(unescape(_TAG.sub(" ", markup)))[:_LONGEST]
