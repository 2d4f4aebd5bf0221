"""XPaths that reach a text node by counting: from the root, or from an element with an `id`."""

from __future__ import annotations

from collections import Counter

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import (
    indexed_path,
    indexed_step,
    lineage,
    literal,
    name_test,
)
from redundancy_spiders.pages.text import Element, TextNode


def all_from_root(page: Page) -> dict[TextNode, str]:
    """The indexed path of each of a page's texts, such as `/html[1]/body[1]/p[2]/text()[1]`."""
    paths = {page.root: indexed_path(page.root)}
    for parent in page.root.iter("*"):
        seen: Counter[object] = Counter()
        for child in parent.iterchildren("*"):
            seen[child.tag] += 1
            paths[child] = f"{paths[parent]}/{name_test(child)}[{seen[child.tag]}]"
    return {node: f"{paths[node.parent]}/text()[{node.position}]" for node in page.texts}


def id_anchor(element: Element) -> str | None:
    """Such as `//div[@id='facts']`, for an element with an `id` that XPath can spell."""
    name = element.get("id")
    return f"//{name_test(element)}[@id={literal(name)}]" if name and name.isprintable() else None


def steps_down(ancestor: Element, node: TextNode) -> str:
    """The indexed path from an element to a text node inside it, such as `a[2]/text()[1]`."""
    elements = map(indexed_step, lineage(node.parent, below=ancestor))
    return "/".join([*elements, f"text()[{node.position}]"])
