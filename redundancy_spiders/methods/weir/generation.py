"""Step 1: the rules that might read an attribute, in WEIR's three families."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from redundancy_spiders.methods.labels import inline_label, inline_rule, route_to_values
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.template import template_nodes
from redundancy_spiders.pages.text import Element, TextNode, squeeze
from redundancy_spiders.wrappers.candidates.pivots import PivotPath, pivot_holders, pivot_paths
from redundancy_spiders.wrappers.candidates.positional import all_from_root, id_anchor
from redundancy_spiders.wrappers.steps import Step

_ROOT = "/html"
_INDEX = re.compile(r"\[\d+\]")
_LIST_DEPTH = 4  # A list's repeated element is among the last steps of its values' path.


class Family(IntEnum):
    """In order of preference."""

    LABEL = 0
    """From a pivot that precedes the value."""
    ID = 1
    PIVOT = 2
    """From a pivot that follows the value."""
    ROOT = 3


class Candidate(NamedTuple):
    """A rule in two parts, so that the many rules with one anchor search a page for it once."""

    family: Family
    length: int
    """The steps from the anchor."""
    anchor: str
    route: str
    steps: tuple[Step, ...] = ()
    label: str = ""

    @property
    def xpath(self) -> str:
        return f"{self.anchor}/{self.route}"

    @property
    def from_start(self) -> str:
        """The steps from an element that `starts` gives. lxml cannot start from a text node."""
        _, test, rest = self.anchor.partition("/text()[")
        return f".{test}{rest}/{self.route}"


def starts(page: Page) -> dict[str, list[Element]]:
    """The elements of a page from which the rules with each anchor set out."""
    found = {_ROOT: [page.root], **pivot_holders(page)}
    for element in page.root.iterfind(".//*[@id]"):
        found.setdefault(id_anchor(element) or "", []).append(element)
    return found


def generate_rules(
    nodes: Mapping[Page, Sequence[TextNode]], parameters: Parameters, least_pages: int = 2
) -> list[Candidate]:
    """The rules that lead to one of these nodes on several pages, the preferred first."""
    template = template_nodes(list(nodes), parameters.template_share)
    found: dict[str, Candidate] = {}
    support: Counter[str] = Counter()
    for page, targets in nodes.items():
        roots = all_from_root(page)
        pivots = pivot_paths(page, template[page], parameters.pivot_distance)
        on_page = {
            candidate.xpath: candidate
            for node in targets
            for candidate in _rules_for(node, roots[node], pivots.get(node, ()))
        }
        support.update(on_page.keys())
        found = on_page | found
    kept = (found[xpath] for xpath, count in support.items() if count >= least_pages)
    return sorted(kept, key=lambda each: (each.family, each.length, len(each.xpath), each.xpath))


def _rules_for(node: TextNode, from_root: str, pivots: Sequence[PivotPath]) -> Iterator[Candidate]:
    if label := inline_label(node):
        rule = inline_rule(node, label)
        route = rule.xpath.removeprefix("/html/")
        yield Candidate(Family.LABEL, 0, _ROOT, route, rule.steps, squeeze(label))
    for path in pivots:
        family = Family.LABEL if path.pivot_first else Family.PIVOT
        label = path.pivot.text if path.pivot_first else ""
        routes = [path.route]
        if path.pivot_first and path.distance <= 2:
            routes += [route_to_values(path.pivot, node), _whole_cell(path.route)]
        yield from (Candidate(family, path.distance, path.anchor, r, (), label) for r in routes)
    steps = from_root.split("/")[2:]
    for height, element in enumerate([node.parent, *node.parent.iterancestors()], start=1):
        if anchor := id_anchor(element):
            yield from _with_lists(Family.ID, anchor, steps[-height:])
            break
    yield from _with_lists(Family.ROOT, _ROOT, steps)


def _whole_cell(route: str) -> str:
    """Every text in the sibling that a route enters, however the site wraps them."""
    climb, axis, rest = route.partition("following-sibling::")
    cell = rest.partition("/")[0]
    return route if cell.startswith("text()") else f"{climb}{axis}{cell}//text()"


def _with_lists(family: Family, anchor: str, steps: list[str]) -> Iterator[Candidate]:
    """A rule, and for a later member of a run of siblings, the rule for the whole run."""
    yield Candidate(family, len(steps), anchor, "/".join(steps))
    for at in range(max(0, len(steps) - _LIST_DEPTH), len(steps)):
        if steps[at].endswith("[2]"):
            widened = [*steps[:at], _INDEX.sub("", steps[at]), *steps[at + 1 :]]
            yield Candidate(family, len(steps), anchor, "/".join(widened))
