"""Writing XPath for the nodes of a tree."""

from __future__ import annotations

import re
from functools import lru_cache

from redundancy_spiders.pages.text import Element

_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_-]*")
_XML_SPACE = re.compile(r"[ \t\r\n]+")


def literal(text: str) -> str:
    """An XPath expression for exactly this text, whichever quotes it holds."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ', "\'", '.join(f"'{piece}'" for piece in text.split("'")) + ")"


def normalize_space(text: str) -> str:
    """What XPath's function of that name returns. It keeps no-break spaces."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def name_test(element: Element) -> str:
    """The node test for an element's tag. XPath would take `fb:like` for a namespace."""
    return _tag_test(str(element.tag))


@lru_cache(maxsize=1024)
def _tag_test(tag: str) -> str:
    return tag if _PLAIN_NAME.fullmatch(tag) else f"*[name()={literal(tag)}]"


def indexed_step(element: Element) -> str:
    """The step from an element's parent to it, such as `td[2]`."""
    earlier = [sibling.tag for sibling in element.itersiblings(preceding=True)]
    return f"{name_test(element)}[{1 + earlier.count(element.tag)}]"


def lineage(element: Element, below: Element | None = None) -> list[Element]:
    """The elements from the root, or from just under `below`, down to this one."""
    chain: list[Element] = []
    node: Element | None = element
    while node is not None and node is not below:
        chain.append(node)
        node = node.getparent()
    return chain[::-1]


def tag_path(element: Element) -> str:
    """The path from the root without indexes, such as `/html/body/ul/li`."""
    return "/" + "/".join(map(name_test, lineage(element)))


def indexed_path(element: Element) -> str:
    """The path from the root with every index, such as `/html[1]/body[1]/ul[2]/li[3]`."""
    return "/" + "/".join(map(indexed_step, lineage(element)))
