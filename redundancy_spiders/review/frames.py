"""A page of the sample as the browser gets it: harmless, and with a number on every spot.

The markup is written anew from the tree, with every text escaped. So the browser meets no tag but
those written here, however differently it would have parsed the original.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.pictures import is_stand_in, picture_url
from redundancy_spiders.pages.text import Element
from redundancy_spiders.review.styles import AssetLinks
from redundancy_spiders.wrappers.paths import JsonPath, documents, json_descendants, json_members
from redundancy_spiders.wrappers.places import Spot

_NAME = re.compile(r"[a-z][a-z0-9:_-]*", re.ASCII | re.IGNORECASE)
_LEFT_OUT = frozenset(
    "script noscript template title iframe noembed noframes animate animatemotion animatetransform "
    "set".split()
)
_ONLY_THEIR_CONTENT = frozenset(
    "base meta link source track param object embed applet frame frameset portal fencedframe xmp "
    "plaintext".split()
)
"""The parser may nest the rest of the page in one of these."""
_VOID = frozenset("area br col hr img input wbr".split())
_REQUESTING = re.compile(
    r"on.*|data-review.*|src|srcset|srcdoc|imagesrcset|href|xlink:href|action|formaction|ping|poster"
    r"|background|manifest|target|autofocus|contenteditable|disabled|inert|attributionsrc|is"
)
_LIKE_A_TAG = re.compile(r"<(?=[a-zA-Z/!?])")
_LONGEST_SCALAR = 2000


class Frame:
    """With `data`, the name of some JSON in the page, that is shown as a tree."""

    def __init__(self, page: Page, data: str | None) -> None:
        self.page, self.data = page, data
        paths = (path for path, _ in json_descendants(documents(data, page.root) if data else ()))
        self.spots: list[Spot] = [*(paths if data else page.root.iter(etree.Element))]
        self._numbers = {spot: number for number, spot in enumerate(self.spots)}

    def number_of(self, spot: Spot) -> int | None:
        return self._numbers.get(spot)

    def around(self, spot: Spot) -> Spot | None:
        return None if isinstance(spot, tuple) else spot.getparent()

    def html(self, links: AssetLinks) -> str:
        if not self.data:
            return "".join(["<!doctype html>", *self._markup(links)])
        trees = enumerate(documents(self.data, self.page.root))
        body = "".join(piece for at, each in trees for piece in self._tree(each, (at,), "JSON"))
        return f"<!doctype html><html data-review-tree><body>{body}"

    def _markup(self, links: AssetLinks) -> Iterator[str]:
        walk = etree.iterwalk(self.page.root, events=("start", "end", "comment", "pi"))
        for event, node in walk:
            tag = str(node.tag).lower() if _NAME.fullmatch(str(node.tag)) else "span"
            is_written = tag not in _LEFT_OUT and tag not in _ONLY_THEIR_CONTENT
            if event != "start":
                if event == "end" and is_written and tag not in _VOID:
                    yield f"</{tag}>"
                yield escape(node.tail or "")
            elif tag in _LEFT_OUT:
                walk.skip_subtree()
            elif tag == "style":
                css = _LIKE_A_TAG.sub(r"\\3c ", links.in_css(node.text or "", self.page.base_url))
                yield f'<style media="{escape(node.get("media", "all"))}">{css}'
                walk.skip_subtree()
            else:
                if is_written:
                    yield _start_tag(tag, self._attributes(node, tag, links))
                elif tag == "link" and (sheet := self._sheet(node, links)):
                    yield _start_tag(tag, sheet)
                yield escape(node.text or "")

    def _attributes(self, element: Element, tag: str, links: AssetLinks) -> dict[str, str]:
        """The review's own script asks for a picture, once that is in view."""
        named = ((name.lower(), value) for name, value in element.items() if _NAME.fullmatch(name))
        kept = {name: value for name, value in named if not _REQUESTING.fullmatch(name)}
        kept["data-review-spot"] = str(self._numbers[element])
        if "style" in kept:
            kept["style"] = links.in_css(kept["style"], self.page.base_url)
        if href := element.get("href") or element.get("xlink:href"):
            kept["href"] = href if tag == "use" and href.startswith("#") else "#"
        if tag == "img":
            plain = element.get("src", "")
            is_enough = element.get("srcset") and not is_stand_in(plain)
            source = plain if is_enough else picture_url(element) or plain
            kept["data-review-asset"] = links.to("file", source, self.page.base_url)
        return kept

    def _sheet(self, link: Element, links: AssetLinks) -> dict[str, str] | None:
        kinds = {*link.get("rel", "").lower().split(), link.get("as")}
        if "alternate" in kinds or kinds.isdisjoint({"stylesheet", "style"}):
            return None
        address = links.to("style", link.get("href", ""), self.page.base_url)
        media = "all" if link.get("onload") else link.get("media", "all")  # A script would set it.
        return {"rel": "stylesheet", "media": media, "data-review-asset": address}

    def _tree(self, value: Any, path: JsonPath, label: str) -> Iterator[str]:
        spot, key = f'data-review-spot="{self._numbers[path]}"', f"<b>{escape(label)}</b>"
        if not isinstance(value, dict | list):
            text = value if isinstance(value, str) else json.dumps(value)
            yield f"<p>{key} <span {spot}>{escape(text[:_LONGEST_SCALAR])}</span></p>"
            return
        size = f"[{len(value)}]" if isinstance(value, list) else "{…}"
        yield f"<details open {spot}><summary>{key} <i>{size}</i></summary>"
        for step, member in json_members(value):
            yield from self._tree(member, (*path, step), str(step))
        yield "</details>"


def _start_tag(tag: str, attributes: dict[str, str]) -> str:
    return f"<{tag}" + "".join(f' {n}="{escape(value)}"' for n, value in attributes.items()) + ">"
