"""The texts that a site's template prints, as opposed to those that its database fills in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import name_test, tag_path
from redundancy_spiders.pages.text import Element, TextNode


def texts_by_tag_path(page: Page) -> dict[str, list[TextNode]]:
    """A page's text nodes under the index-free path of their parents, in document order."""
    paths: dict[Element | None, str] = {}
    grouped: dict[str, list[TextNode]] = {}
    for node in page.texts:
        parent = node.parent
        if parent not in paths:
            above = paths.get(parent.getparent())
            paths[parent] = f"{above}/{name_test(parent)}" if above else tag_path(parent)
        grouped.setdefault(paths[parent], []).append(node)
    return grouped


def template_nodes(pages: Sequence[Page], least_share: float = 0.4) -> dict[Page, list[TextNode]]:
    """Each page's template texts.

    A text is the template's if it stands exactly once on the same index-free path in
    `least_share` of the pages, and in two at least.
    """
    lone = {page: _lone_texts(page) for page in pages}
    support = Counter(key for texts in lone.values() for key in texts)
    least = max(2, least_share * len(pages))
    return {
        page: [node for key, node in texts.items() if support[key] >= least]
        for page, texts in lone.items()
    }


def _lone_texts(page: Page) -> dict[tuple[str, str], TextNode]:
    lone = {}
    for path, nodes in texts_by_tag_path(page).items():
        counts = Counter(node.text for node in nodes)
        lone.update({(path, node.text): node for node in nodes if counts[node.text] == 1})
    return lone
