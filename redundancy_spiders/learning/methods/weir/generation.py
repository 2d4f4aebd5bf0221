"""Step 1: the rules that might read an attribute, in WEIR's three families."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from enum import IntEnum
from typing import NamedTuple

from redundancy_spiders.learning.methods.labels import inline_label, inline_rule, route_to_values
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.template import template_nodes
from redundancy_spiders.pages.text import Element, TextNode, squeeze
from redundancy_spiders.values.spelling import fold, singular
from redundancy_spiders.wrappers.candidates.pivots import PivotPath, pivot_holders, pivot_paths
from redundancy_spiders.wrappers.candidates.positional import all_from_root, id_anchor
from redundancy_spiders.wrappers.rules import select_elements
from redundancy_spiders.wrappers.steps import Step

_ROOT = "/html"
_INDEX = re.compile(r"\[\d+\]")


class Family(IntEnum):
    """In order of preference."""

    LABEL = 0
    """From a pivot that precedes the value."""
    ID = 1
    PIVOT = 2
    """From a pivot that follows the value."""
    ROOT = 3


class CandidateRule(NamedTuple):
    """A rule in two parts, so that the many rules with one anchor search a page for it once."""

    family: Family
    length: int
    """The steps from the anchor."""
    anchor: str
    route: str
    steps: tuple[Step, ...] = ()
    label: str = ""
    list_step: int = 0
    """Tells apart the rules that take a whole run of texts, from 1 up. 0 takes one text."""
    pivot: str = ""
    """The text that the anchor selects, if it selects one."""

    @property
    def is_list(self) -> bool:
        return self.list_step > 0

    @property
    def xpath(self) -> str:
        return f"{self.anchor}/{self.route}"

    @property
    def from_start(self) -> str:
        """The steps from an element that `starts` gives. lxml cannot start from a text node."""
        _, test, rest = self.anchor.partition("/text()[")
        return f".{test}{rest}/{self.route}"


def starts(page: Page, pivots: Set[str]) -> dict[str, list[Element]]:
    """For the root, each `id` and each of these pivots, the elements that rules set out from."""
    found = {_ROOT: [page.root], **pivot_holders(page, pivots)}
    for element in select_elements("descendant::*[@id]", page.root):
        found.setdefault(id_anchor(element) or "", []).append(element)
    return found


def generate_rules(
    nodes: Mapping[Page, Sequence[TextNode]], parameters: Parameters
) -> list[CandidateRule]:
    """The rules that lead to one of these nodes on several pages, the preferred first."""
    template = template_nodes(list(nodes), parameters.template_share)
    fixed = _fixed_texts(nodes, parameters)
    reached: defaultdict[CandidateRule, list[TextNode]] = defaultdict(list)
    may_vary: set[CandidateRule] = set()
    labels: dict[TextNode, str] = {}
    for page, targets in nodes.items():
        roots = all_from_root(page)
        pivots = pivot_paths(
            page, template[page], parameters.pivot_distance, parameters.pivot_lengths
        )
        labels |= _nearest_labels(pivots, parameters)
        firsts: dict[CandidateRule, TextNode] = {}
        for node in targets:
            for candidate in _rules_for(node, roots[node], pivots.get(node, ()), parameters):
                firsts.setdefault(candidate, node)
                # A labelled value may be the same on these few pages, and vary on the others.
                if node.text not in fixed or _follows_label(candidate, parameters):
                    may_vary.add(candidate)
        for candidate, node in firsts.items():
            reached[candidate].append(node)
    kept = (
        candidate
        for candidate in may_vary
        if _is_promising(candidate, reached[candidate], fixed, labels, parameters)
    )
    return list(_without_equals(sorted(kept, key=_preference), reached, parameters))


def _preference(candidate: CandidateRule) -> tuple[object, ...]:
    xpath = candidate.xpath
    return (
        candidate.family,
        candidate.length,
        len(xpath),
        xpath,
        candidate.label,
        candidate.list_step,
    )


def _fixed_texts(pages: Collection[Page], parameters: Parameters) -> set[str]:
    counts = Counter(text for page in pages for text in {node.text for node in page.texts})
    return {text for text, count in counts.items() if count >= parameters.fixed_share * len(pages)}


def _nearest_labels(
    pivots: Mapping[TextNode, Sequence[PivotPath]], parameters: Parameters
) -> dict[TextNode, str]:
    """For each text with a label before it, that label in the singular."""
    return {
        node: singular(fold(path.pivot.text))
        for node, paths in pivots.items()
        for path in reversed(paths)
        if path.pivot_first and path.distance <= parameters.label_distance
    }


def _follows_label(candidate: CandidateRule, parameters: Parameters) -> bool:
    return candidate.family is Family.LABEL and candidate.length <= parameters.label_distance


def _is_promising(
    candidate: CandidateRule,
    found: Sequence[TextNode],
    fixed: Set[str],
    labels: Mapping[TextNode, str],
    parameters: Parameters,
) -> bool:
    """Whether a rule is worth reading, by the first node that it reaches on each page.

    Where pages lack some rows, a rule that counts rows strays to labels and to others' values.
    """
    if len(found) < parameters.least_pages:
        return False
    if _follows_label(candidate, parameters):
        return True
    texts = [node.text for node in found]
    if not candidate.is_list and len(set(texts)) == 1:
        return False
    counts = Counter(labels[node] for node in found if node in labels)
    under_other_labels = counts.total() - max(counts.values(), default=0)
    in_template = sum(text in fixed for text in texts)
    return max(under_other_labels, in_template) <= parameters.stray_share * len(found)


def _without_equals(
    candidates: Iterable[CandidateRule],
    reached: Mapping[CandidateRule, list[TextNode]],
    parameters: Parameters,
) -> Iterator[CandidateRule]:
    """Of the rules that reach the same nodes, the preferred, or the first few from labels.

    A long page has dozens of rules for each text, and reading them all is most of the work.
    """
    counts: Counter[object] = Counter()
    for candidate in candidates:
        is_label = candidate.family is Family.LABEL
        extent = (is_label, candidate.list_step) if candidate.is_list else None
        kind = extent, candidate.steps, *reached[candidate]
        counts[kind] += 1
        if counts[kind] <= (parameters.equal_labels if is_label else 1):
            yield candidate


def _rules_for(
    node: TextNode, from_root: str, pivots: Sequence[PivotPath], parameters: Parameters
) -> Iterator[CandidateRule]:
    if label := inline_label(node):
        rule = inline_rule(node, label)
        route = rule.xpath.removeprefix("/html/")
        yield CandidateRule(Family.LABEL, 0, _ROOT, route, rule.steps, squeeze(label))
    for path in pivots:
        family = Family.LABEL if path.pivot_first else Family.PIVOT
        label = path.pivot.text if path.pivot_first else ""
        routes = [path.route]
        if path.pivot_first and path.distance <= parameters.label_distance:
            routes += [route_to_values(path.pivot, node), _whole_cell(path.route)]
        for number, route in enumerate(dict.fromkeys(routes)):
            yield CandidateRule(
                family, path.distance, path.anchor, route, (), label, number, path.pivot.text
            )
    steps = from_root.split("/")[2:]
    for height, element in enumerate([node.parent, *node.parent.iterancestors()], start=1):
        if anchor := id_anchor(element):
            yield from _with_lists(Family.ID, anchor, steps[-height:], parameters)
            break
    yield from _with_lists(Family.ROOT, _ROOT, steps, parameters)


def _whole_cell(route: str) -> str:
    """Every text in the sibling that a route enters, however the site wraps them."""
    climb, axis, rest = route.partition("following-sibling::")
    cell = rest.partition("/")[0]
    return route if cell.startswith("text()") else f"{climb}{axis}{cell}//text()"


def _with_lists(
    family: Family, anchor: str, steps: list[str], parameters: Parameters
) -> Iterator[CandidateRule]:
    """A rule, and for a later member of a run of siblings, the rule for the whole run."""
    yield CandidateRule(family, len(steps), anchor, "/".join(steps))
    for at in range(max(0, len(steps) - parameters.list_depth), len(steps)):
        if steps[at].endswith("[2]"):
            widened = [*steps[:at], _INDEX.sub("", steps[at]), *steps[at + 1 :]]
            yield CandidateRule(
                family, len(steps), anchor, "/".join(widened), list_step=len(steps) - at
            )
