"""Columns of long text: a container's paragraphs, less the boxes that the template puts inside."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest, nsmallest

from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.agreement import ends_of, is_abridged
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Column, Place, rule_for
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.trees.anchors import Fragility, own_anchors
from redundancy_spiders.learning.learner.trees.nodes import Node
from redundancy_spiders.pages.text import LINE_TAGS
from redundancy_spiders.values.phrases import phrase_key

_BOX_TAGS = frozenset({"aside", "button", "figcaption", "figure", "form", "nav"})
_TEXT_TAGS = frozenset({"p", "li", "ul", "ol", "br"})
_LIST_OF_LINKS = "self::ul[not(li[not(.//a)])]"


def is_long_text(value: str) -> bool:
    return len(value) >= PARAMETERS.long_text or is_abridged(value)


def known_texts(site: Site, known: Mapping[int, str]) -> Iterator[Column]:
    """The tightest containers of some known texts, with and without their boxes."""
    spans = {id(p): {at: s for at in known if (s := _span(p, at, known[at]))} for p in site.large}
    most = max(map(len, spans.values()), default=0)
    holding = [place for place in site.large if most and len(spans[id(place)]) == most]

    def looseness(place: Place) -> tuple[int, int, int]:
        size = sum(node.size for at in spans[id(place)] for node in place.nodes[at])
        return size, -len(place.nodes), place.route.fragility

    tightest = nsmallest(PARAMETERS.shortlist[0], holding, key=looseness)
    for place in tightest:
        if looseness(place)[0] <= 3 * looseness(tightest[0])[0]:
            yield _column(site, place, _boxes(place, spans[id(place)], known))


@lru_cache(maxsize=1)
def main_texts(site: Site) -> list[Column]:
    """The containers that have most running text of their own."""

    def prose(place: Place) -> tuple[int, int]:
        nodes = [node for found in place.nodes.values() for node in found if not node.is_chrome]
        own = {c.digest: c.size for n in nodes for c in n.children if c.tag in ("p", "text()")}
        return sum(own.values()), -place.route.fragility

    large = (
        p for p in site.large if p.first.size >= PARAMETERS.main_text and not p.route.positions
    )
    single = (p for p in large if all(len(nodes) == 1 for nodes in p.nodes.values()))
    best = nlargest(PARAMETERS.shortlist[-1], single, key=prose)
    long = (place for place in best if prose(place)[0] >= PARAMETERS.main_text * len(place.nodes))
    return [_column(site, place, _boxes(place, {}, {})) for place in long]


def _column(site: Site, place: Place, boxes: Sequence[str]) -> Column:
    leave_out = f".//*[{' or '.join(boxes)}]" if boxes else None
    rule = rule_for(place, site.records is None)
    rule = replace(rule, as_seen=False, paragraphs=True, leave_out=leave_out)
    return Column.read(rule, [place], site.scopes)


def _span(place: Place, scope: int, known: str) -> range | None:
    """Which of its tree's texts a known text runs over, if it is within a place."""
    if not (nodes := place.nodes.get(scope)):
        return None
    tree, (opening, closing) = nodes[0].tree, ends_of(known)
    within = tree.offsets[nodes[0].first_text], tree.offsets[nodes[-1].last_text]
    start = tree.letters.find(opening, *within)
    end = tree.letters.rfind(closing, max(start, 0), within[1])
    if start < 0 or end < 0:
        return None
    first, last = (bisect_right(tree.offsets, at) - 1 for at in (start, end + len(closing) - 1))
    is_held = all(any(n.first_text <= at < n.last_text for n in nodes) for at in (first, last))
    return range(first, last + 1) if is_held else None


def _boxes(place: Place, spans: Mapping[int, range], known: Mapping[int, str]) -> list[str]:
    """Tests for what is no part of the text, by the examples' ends and by what the site repeats."""
    matches: dict[str, list[Node]] = defaultdict(list)
    holders = (node for nodes in place.nodes.values() for node in nodes)
    for node in (
        inner for n in holders for inner in n.first_descendants(PARAMETERS.most_descendants * 2)
    ):
        for test in _tests(node):
            matches[test].append(node)

    def is_kept(node: Node) -> bool | None:
        """Whether an example has this node's text. One that is abridged may not tell."""
        if not (span := spans.get(node.tree.scope)):
            return None
        if node.last_text <= span.start or node.first_text >= span.stop:
            return False
        if node.first_text <= span.start or node.last_text >= span.stop:
            return True
        whole = known[node.tree.scope]
        return None if is_abridged(whole) else phrase_key(node.text) in phrase_key(whole)

    boxes: list[str] = []
    covered: set[Node] = set()
    for test, nodes in sorted(matches.items(), key=lambda item: -sum(n.size for n in item[1])):
        verdicts = [is_kept(node) for node in nodes if node.tree.scope in spans]
        is_outside = bool(verdicts) and all(verdict is False for verdict in verdicts)
        if True in verdicts or not (is_outside or _is_box(test, nodes)):
            continue
        if any(covered.isdisjoint((node, *node.ancestors())) for node in nodes):
            boxes.append(test)
            covered.update(nodes)
    return sorted(boxes[: PARAMETERS.most_values])


def _tests(node: Node) -> Iterator[str]:
    if node.element is None or not node.size:
        return
    if node.tag not in _TEXT_TAGS and node.tag not in (
        "div",
        "span",
        "a",
        "b",
        "i",
        "strong",
        "em",
    ):
        yield f"self::{node.tag}"
    for anchor in own_anchors(node.tag, node.element):
        if anchor.test and anchor.fragility != Fragility.GENERATED:
            yield f"self::{anchor.step}"
    items = [child for child in node.children if child.tag == "li"]
    if node.tag == "ul" and all(any(n.tag == "a" for n in item.descendants) for item in items):
        yield _LIST_OF_LINKS


def _is_box(test: str, nodes: Sequence[Node]) -> bool:
    """A box repeats itself from page to page, or is mostly links, or says by its tag what it is."""
    tag = nodes[0].tag
    if tag in _BOX_TAGS or test == _LIST_OF_LINKS:
        return True
    if tag not in LINE_TAGS or "[" not in test or len({node.tree for node in nodes}) < 2:
        return False
    size = sum(node.size for node in nodes)
    pages = Counter(text for text, _ in {(t.text, t.tree) for node in nodes for t in node.texts})
    repeated = sum(t.size for node in nodes for t in node.texts if pages[t.text] > 2)
    linked = sum(inner.size for node in nodes for inner in node.descendants if inner.tag == "a")
    return max(repeated, linked) >= PARAMETERS.usual * size
