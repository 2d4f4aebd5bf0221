"""What HTTrack writes into the pages that it saves."""

from __future__ import annotations

import html
import re

HEAD_BYTES = 1 << 14
"""Nearly every page has its first marks within this many bytes."""

_COPIER = b"HTTrack"
# A line break stands on each side of a comment, and after the meta tag.
_COMMENT = re.compile(
    rb"\r?\n<!-- Mirrored from ([^\r\n]{1,8192}?) by HTTrack[^>\r\n]{0,200}-->(?:\r?\n)?"
)
_META = re.compile(
    rb"<!-- Added by HTTrack --><meta[^<>]{0,200}?charset=([\w.:-]*)[^<>]{0,200}>"
    rb"<!-- /Added by HTTrack -->(?:\r?\n)?"
)
_STUB = re.compile(
    rb"<!-- Created by HTTrack .{0,9000}?\"Refresh\" CONTENT=\"0; URL=([^\"]*)\"", re.DOTALL
)
_OWN_INDEX = re.compile(rb"<title>[^<]{0,80}HTTrack Website Copier</title>")
_PLACE_FOR_COMMENT = re.compile(rb"<(?:head|body|meta|/html)\b|<title>[45]\d\d ", re.IGNORECASE)


def mirrored_from(saved: bytes) -> str | None:
    """The page's original URL. Most versions leave its scheme out."""
    comment = _COMMENT.search(saved) if _COPIER in saved else None
    return decode_url(comment[1]) if comment else None


def added_charset(saved: bytes) -> str | None:
    """The charset that the page's HTTP header named."""
    meta = _META.search(saved) if _COPIER in saved else None
    return meta[1].decode() if meta else None


def without_marks(saved: bytes) -> bytes:
    """The page without the comments, and without the meta tag that stands before its head."""
    return _META.sub(b"", _COMMENT.sub(b"", saved)) if _COPIER in saved else saved


def stub_target(saved: bytes) -> str | None:
    """The local link in a "Page has moved" file, which stands for a redirect."""
    stub = _STUB.match(saved, max(saved.find(b"<!--", 0, 20), 0))
    return html.unescape(decode_url(stub[1])) if stub else None


def is_own_index(saved: bytes) -> bool:
    """Whether this is the front page that HTTrack itself writes for a mirror."""
    return _OWN_INDEX.search(saved) is not None and mirrored_from(saved) is None


def lacks_comment(saved: bytes) -> bool:
    """Whether a page has no comment and yet a place for one, as an error page does."""
    return _PLACE_FOR_COMMENT.search(saved) is not None and mirrored_from(saved) is None


def decode_url(raw: bytes) -> str:
    """A URL or a file name as text, with any bytes that are not UTF-8 kept."""
    return raw.decode("utf-8", "surrogateescape")
