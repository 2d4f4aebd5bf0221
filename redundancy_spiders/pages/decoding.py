"""Telling a page from other files, and turning its bytes into text."""

from __future__ import annotations

import re

from w3lib.encoding import html_to_unicode, read_bom

from redundancy_spiders.pages.data.parsing import opens_json

MAX_PAGE_BYTES = 64 << 20
SNIFFED_BYTES = 4096

_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_CONTROL_BYTES = bytes([*range(0x01, 0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_MOST_CONTROL_BYTES = 0.02  # As a share. A packed file has about a tenth.
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "text/xml", "application/xml")
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
    r"<(?:!doctype\s+html|html|head|body|title|meta|link|script|style|base|div|table|h1|p"
    r"|article|section|ul|li|tr)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def decode(body: bytes, declared: str | None = None) -> str:
    """A page's text, as a browser reads it. `declared` is the charset in its HTTP header."""
    return html_to_unicode(declared and f"text/html; charset={declared}", body)[1]


def saved_charset(body: bytes) -> str | None:
    """What stands in for a saved page's header. Browsers save in UTF-8, and keep the meta tag."""
    try:
        return None if body.decode().isascii() else "utf-8"
    except UnicodeDecodeError:
        return None


def is_page(body: bytes, content_type: str | None = None) -> bool:
    """Whether a body is a page. A server may call a PDF a page, or a page plain text."""
    head = body[:SNIFFED_BYTES]
    if head.startswith(_BINARY_STARTS):
        return False
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    if controls > _MOST_CONTROL_BYTES * len(head) and not read_bom(head)[0]:
        return False
    if may_be_html(content_type):
        return not (is_json(head) and body[-20:].rstrip().endswith((b"}", b"]")))
    return _media_type(content_type) in _VAGUE_TYPES and looks_like_html(head)


def is_json(body: bytes) -> bool:
    """Whether a body starts as a JSON object does, or an array of them."""
    return opens_json(decode(body[:SNIFFED_BYTES]))


def is_json_type(content_type: str | None) -> bool:
    return _media_type(content_type).endswith(("/json", "+json"))


def may_be_html(content_type: str | None) -> bool:
    return _media_type(content_type) in ("", "text/html", "application/xhtml+xml")


def looks_like_html(head: bytes) -> bool:
    """Whether the first bytes of a file are those of an HTML document."""
    return _HTML_START.match(decode(head)) is not None


def _media_type(content_type: str | None) -> str:
    return re.split("[;,]", content_type or "")[0].strip().lower()
