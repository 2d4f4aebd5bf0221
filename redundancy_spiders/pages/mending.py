"""Two mistakes in markup from which libxml2 recovers otherwise than a browser does.

A parser that follows the HTML Standard would also add `tbody` and the like to sound pages, and so
break the rules that were learned on them.
"""

import re
from collections.abc import Iterable

from lxml import etree

from redundancy_spiders.pages.text import Element

_ITEMS = (b"li", b"dd", b"dt")
_OPEN_DIV_ERROR = re.compile(r"mismatch: (?:li|dd|dt) and div")
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<raw>script|style|textarea)[\s>].*?(?:</(?P=raw)|\Z)"
    rb"|<(?P<end>/?)(?P<name>div|li|dd|dt|ul|ol|dl)(?=[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_DEEPEST_SEARCH = 32  # Open tags, so that a run of stray end tags takes linear time.


def adopt_trailing_content(root: Element) -> None:
    """Moves into the body what follows a stray `</html>`, which libxml2 puts outside the root."""
    if not (strays := list(root.itersiblings("html"))):
        return
    if (body := root.find("body")) is None:
        body = etree.SubElement(root, "body")
    body.extend(strays)
    etree.strip_tags(body, "html", "head", "body")


def leaves_div_open(errors: Iterable[str]) -> bool:
    """Whether libxml2 ignored the end of a list's item, and so put the next item inside it."""
    return any(map(_OPEN_DIV_ERROR.search, errors))


def with_divs_closed(markup: bytes) -> bytes:
    """The markup with a `</div>` for each that is still open at the end of its list item."""
    opened: list[bytes] = []

    def mended(tag: re.Match[bytes]) -> bytes:
        if not (name := (tag["name"] or b"").lower()):
            return tag[0]
        if not tag["end"]:
            opened.append(name)
            return tag[0]
        innermost_first = opened[: -_DEEPEST_SEARCH - 1 : -1]
        if name not in innermost_first:
            return tag[0]
        inside = innermost_first[: innermost_first.index(name)]
        if name in _ITEMS and set(inside) - {b"div"}:
            return tag[0]  # It is a stray one, in an inner list.
        del opened[-len(inside) - 1 :]
        return b"</div>" * (len(inside) if name in _ITEMS else 0) + tag[0]

    return _TAG.sub(mended, markup)
