"""From bytes to text, whatever the page and its server declare."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from w3lib.encoding import resolve_encoding

MAX_PAGE_BYTES = 64 << 20
SNIFFED_BYTES = 4096

_BYTE_ORDER_MARKS = {
    "\ufeff".encode(encoding): encoding
    for encoding in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
_WESTERN = "cp1252"
_DECLARED_BYTES = 1 << 16
_JUDGED_BYTES = 1 << 14
_MOST_ODDITY = 0.15
_WESTERN_ODDS = 1.5  # Most legacy text is Western, and a few accents prove little.
_WEB_ENCODINGS = (
    "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859-2 iso8859-5 iso8859-7 "
    "koi8-r cp866 cp932 euc-jp gb18030 big5hkscs cp949"
).split()

_META = re.compile(
    rb"""<(?:meta\s[^>]{0,300}?charset|\?xml\s[^>]{0,99}?encoding)\s*=\s*["']?\s*([\w.:-]+)""", re.I
)
_TEXT_ENDS = re.compile(rb"[<>\n]")
_KANA = re.compile(r"[\u3041-\u30ff]{4}")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# What real text seldom holds, and text in a wrong encoding often does.
_ODD = re.compile(
    r"[\x80-\x9f\ufffd\ue000-\uf8ff\u2500-\u25a0]"  # Controls, private use, box drawing.
    r"|[\xa1-\u017f]{4}"  # A run of accented letters and signs.
    r"|[^\W\d_][£¥¦§¨©¬¯±³¶¸¹»¼¾¿÷¤ˇ˘˛˝][a-z]"  # A sign inside a word.
    r"|[a-z][\u0370-\u0e7f]|[\u0370-\u0e7f][a-z]"  # Two alphabets in one word.
    r"|[a-z][\u3400-\uffee][a-z]"
    r"|[а-я][А-Я]"
)

_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_CONTROL_BYTES = bytes([*range(0x01, 0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "text/xml", "application/xml")
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
    r"<(?:!doctype\s+html|html|head|body|title|meta|link|script|style|base|div|table|h1|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def decode(body: bytes, declared: str | None = None) -> str:
    """A page's text. `declared` is the charset that its HTTP header named.

    A byte order mark decides, then valid UTF-8, which no other encoding gives by chance. Only
    after that do the declarations count, and then only if they give plausible text.
    """
    if wide := _unicode_encoding(body):
        return body.decode(wide, "replace").removeprefix("\ufeff")
    try:
        text = body.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_legacy(body, declared)
    return body.decode("iso2022_jp_ext", "replace") if "\x1b" in text and "\x1b$B" in text else text


def is_page(body: bytes, content_type: str | None = None) -> bool:
    """Whether a body is a page. A server may call a PDF a page, or a page plain text."""
    head = body[:SNIFFED_BYTES]
    if head.startswith(_BINARY_STARTS):
        return False
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    if 50 * controls > len(head) and not _unicode_encoding(head):
        return False
    if may_be_html(content_type):
        return not _is_json(head, body[-20:])
    return _media_type(content_type) in _VAGUE_TYPES and looks_like_html(head)


def may_be_html(content_type: str | None) -> bool:
    return _media_type(content_type) in ("", "text/html", "application/xhtml+xml")


def looks_like_html(head: bytes) -> bool:
    """Whether the first bytes of a file are those of an HTML document."""
    text = head.decode(_unicode_encoding(head) or "latin-1", "replace")
    return _HTML_START.match(text.removeprefix("\ufeff")) is not None


def _media_type(content_type: str | None) -> str:
    return re.split("[;,]", content_type or "")[0].strip().lower()


def _is_json(head: bytes, tail: bytes) -> bool:
    return head.lstrip().startswith((b'{"', b"[{")) and tail.rstrip().endswith((b"}", b"]"))


def _unicode_encoding(body: bytes) -> str | None:
    """The encoding that a byte order mark, or UTF-16's zero bytes, give away."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if body.startswith(mark):
            return encoding
    evens, odds = body[0:8:2], body[1:8:2]
    if odds == bytes(4) and 0 not in evens:
        return "utf-16-le"
    return "utf-16-be" if evens == bytes(4) and 0 not in odds else None


def _decode_legacy(body: bytes, declared: str | None) -> str:
    texts = (text for text in _TEXT_ENDS.split(body) if not text.isascii())
    sample = b"\n".join(texts)[:_JUDGED_BYTES]
    if _is_mostly_utf8(sample):
        return body.decode("utf-8", _AS_WESTERN)
    oddities: dict[str, float] = {}
    for encoding in _candidates(body, declared, sample):
        oddities[encoding] = _oddity(sample.decode(encoding, "replace"))
        if oddities[encoding] <= _MOST_ODDITY:
            break
    return body.decode(min(oddities, key=oddities.__getitem__), "replace")


def _is_mostly_utf8(sample: bytes) -> bool:
    """Whether this is UTF-8 with a few stray bytes, as when a site pastes in an old text."""
    text = sample.decode("utf-8", "replace")
    runs = _NON_ASCII.findall(text)
    return (
        2 * sum("\ufffd" in run for run in runs) <= len(runs)
        and _oddity(text.replace("\ufffd", "")) == 0
    )


def _candidates(body: bytes, declared: str | None, sample: bytes) -> Iterator[str]:
    """The encodings to try, the likeliest first."""
    meta = _META.search(body, 0, _DECLARED_BYTES)
    named = [_legacy_codec(declared), _legacy_codec(meta[1].decode() if meta else None)]
    # Servers and editors say Latin-1 by default, so any other name is more likely to be meant.
    yield from sorted(filter(None, named), key=lambda codec: codec == _WESTERN)
    # The detector overlooks short Japanese texts, though no other text reads as kana.
    yield from (c for c in ("cp932", "euc_jp") if _KANA.search(sample[:200].decode(c, "replace")))
    yield from _detected(sample)
    yield _WESTERN


def _detected(sample: bytes) -> list[str]:
    import chardet  # Slow to load, and few pages get this far.

    odds = {
        codec: guess["confidence"] * (_WESTERN_ODDS if codec == _WESTERN else 1)
        for guess in chardet.detect_all(
            sample, ignore_threshold=True, include_encodings=_WEB_ENCODINGS
        )
        if (codec := _legacy_codec(guess["encoding"]))
    }
    return sorted(odds, key=lambda codec: -odds[codec])


def _legacy_codec(label: str | None) -> str | None:
    """Python's codec for a label, unless that is unknown, Unicode, or not meant for pages."""
    try:
        codec = resolve_encoding(label or "") or "utf-8"
        keeps_ascii = b"<a\\u>\xe9".decode(codec, "replace").startswith("<a\\u>")
    except (LookupError, ValueError):
        return None
    return codec if keeps_ascii and "utf" not in codec else None


def _oddity(text: str) -> float:
    """Odd spots for each word that is not ASCII. Some scripts put no space between words."""
    words = sum(1 + len(run) // 4 for run in _NON_ASCII.findall(text))
    return len(_ODD.findall(text)) / max(words, 1)


def _stray_bytes_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(_WESTERN, "replace"), error.end


_AS_WESTERN = "redundancy_spiders.western"
codecs.register_error(_AS_WESTERN, _stray_bytes_as_western)
