"""Turning a page's links to styles, pictures and fonts into links to our own server."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple
from urllib.parse import quote, urljoin

_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_CSS_LINK = re.compile(
    rf"(@import\s*+)?url\(\s*+({_QUOTED}|[^()\s\"']*+)\s*+\)|(@import\s*+)({_QUOTED})",
    re.IGNORECASE,
)


class AssetLinks(NamedTuple):
    """The content security policy blocks any link that is missed here."""

    prefix: str

    def to(self, kind: Literal["style", "file"], link: str, base: str) -> str:
        if (link := link.strip()).startswith(("data:", "#")) or not link:
            return link
        try:
            url = urljoin(base, link).partition("#")[0]
        except ValueError:
            return ""
        return f"{self.prefix}{kind}?url={quote(url, safe='', errors='replace')}"

    def in_css(self, css: str, base: str) -> str:
        def rewritten(found: re.Match[str]) -> str:
            keyword, link = found[1] or found[3] or "", (found[2] or found[4] or "").strip("\"'")
            address = self.to("style" if keyword else "file", link, base)
            return found[0] if address == link.strip() else f"{keyword} url({address})".lstrip()

        return _CSS_LINK.sub(rewritten, css)
