"""The URL of the picture that an element shows once the page's scripts have loaded it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from redundancy_spiders.pages.text import Element

PICTURE_TAGS = frozenset({"img", "picture"})

# Lazy loaders keep the true address in one of these, and a stand-in in `src`.
_LAZY = re.compile(r"data-(?:[\w-]*-)?(?:src|original|lazy|lazyload|url|image|img|echo)")
# A file is a stand-in if its name says that and nothing else. `pixel-8.png` shows a phone.
_GENERIC = r"(?:image|img|photo|product|thumb(?:nail)?|default|ajax|bg|gr[ae]y|white|\d+x\d*|\d+px)"
_EMPTY = r"(?:blank|spacer|transparent|pixel|loading|loader|spinner|lazy(?:[_-]?load)?|1x1)"
_STAND_IN = re.compile(
    r"^(?:data|about|blob):|(?:^|[/_.-])placeholder[\w-]{0,12}\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)"
    rf"|(?:^|/)(?:{_GENERIC}[_.-]){{0,3}}{_EMPTY}(?:[_.@-](?:{_GENERIC}|{_EMPTY})){{0,3}}"
    r"\.(?:gif|png|svg)(?:$|\?)"
    rf"|[/_.-]{_EMPTY}(?:[_.-]?\d+)?\.gif(?:$|\?)",
    re.IGNORECASE,
)
_SRCSET_ENTRY = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)[wx]\s*(?:,|$)|\s*,|\s*$)")


def picture_url(element: Element) -> str:
    """The largest size that a `srcset` offers, else the lazy or the plain address, else nothing."""
    frame = next(element.iterancestors("picture"), element)  # The parser nests it in `source`.
    parts = sorted(frame.iter("img", "source"), key=lambda part: part.tag != "img")
    offers = [offer for part in parts for offer in _offers(part) if not is_stand_in(offer[1])]
    return max(offers, key=lambda offer: offer[0], default=(0, ""))[1]


def is_stand_in(url: str) -> bool:
    return not url or bool(_STAND_IN.search(url))


def _offers(part: Element) -> Iterator[tuple[float, str]]:
    """Each address with its stated size, those of lazy loaders first."""
    for name, value in sorted(part.items(), key=lambda item: not item[0].startswith("data-")):
        if name.endswith("srcset"):
            yield from ((float(size or 1), url) for url, size in _SRCSET_ENTRY.findall(value))
        elif name == "src" or (_LAZY.fullmatch(name) and ("/" in value or "." in value)):
            yield 1, value.strip()
