"""From bytes to text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, declared: str | None = None) -> str:
    """A page's text. `declared` is the charset that its HTTP header named."""
    return html_to_unicode(f"text/html; charset={declared}" if declared else None, body)[1]


def is_page(body: bytes, content_type: str | None = None) -> bool:
    """Whether a body is HTML, and not a PDF, an image or the like."""
    return not body.startswith((b"%PDF", b"\x89PNG")) and "html" in (content_type or "html")
