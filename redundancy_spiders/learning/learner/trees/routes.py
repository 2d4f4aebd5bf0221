"""Every way in which a rule can reach some nodes of all the scopes at once."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice, pairwise, takewhile
from math import ceil
from typing import NamedTuple, TypeAlias

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.trees.anchors import (
    Anchor,
    Fragility,
    find_anchors,
    find_labels,
)
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node, Tree
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.wrappers.paths import Path, Where

Nodes: TypeAlias = tuple[Node, ...]

_TEXT_STEP = "text()[normalize-space()]"
_KIND_KEYS = frozenset({"@type", "__typename", "type", "name", "key", "label", "title", "id"})


class Route(NamedTuple):
    """An XPath or a path in JSON, with what it leans on."""

    fragility: int = 0
    xpath: str = "."
    path: Path = ()
    source: str | None = None
    positions: int = 0
    is_anchored: bool = False
    is_labelled: bool = False
    labels: Mapping[Tree, Node] = {}
    """The label that it starts from in each tree, if it leaves that node."""
    is_styled: bool = False
    """Its last anchor says only how a node looks."""
    steps: int = 0
    """Since its last anchor."""
    steps_in_list: int = 0
    """Since it began to reach several nodes of a scope."""

    def then(self, step: str, fragility: int = Fragility.STEP) -> Route:
        return self._replace(
            fragility=self.fragility + fragility,
            xpath=self.xpath + step,
            positions=self.positions + (fragility == Fragility.POSITION),
            steps=self.steps + 1,
        )

    def down_to(self, anchor: Anchor) -> Route:
        return self._replace(
            fragility=self.fragility + anchor.fragility,
            xpath=f"{self.xpath}//{anchor.step}",
            is_anchored=self.is_anchored or bool(anchor.test),
            is_styled=anchor.fragility == Fragility.STYLE,
            steps=int(self.xpath != "."),
        )

    def into(self, step: str | int | Where) -> Route:
        is_position = isinstance(step, int)
        return self._replace(
            fragility=self.fragility + (Fragility.POSITION if is_position else Fragility.STEP),
            path=(*self.path, step),
            positions=self.positions + is_position,
        )


Offer: TypeAlias = tuple[Route, Sequence[Node]]


def find_routes(
    trees: Iterable[Tree], scopes: int, admits: Callable[[Node], bool] | None = None
) -> Iterator[tuple[Route, Nodes]]:
    """Each set of nodes that some route reaches, with the least fragile route to it.

    It is Dijkstra's search over sets of nodes. From the roots and from each anchor it takes
    steps to children, positions and siblings, for all scopes at once. Two routes that reach the
    same nodes are one, so the work grows with the template and not with the possible XPaths.

    With `admits` it looks for records: only such nodes are entered, and no label is used.
    """
    by_source: dict[tuple[str | None, bool], list[Tree]] = defaultdict(list)
    for tree in trees:
        by_source[tree.source, tree.is_json].append(tree)
    least = 1 if admits else least_scopes(scopes)
    for (source, is_json), alike in by_source.items():
        if len(alike) >= least:
            yield from (_JsonWalk if is_json else _MarkupWalk)(alike, least, admits).run(source)


def least_scopes(scopes: int) -> int:
    return max(ceil(PARAMETERS.least_coverage * scopes), 2 if scopes > PARAMETERS.probes else 1)


class _Walk:
    def __init__(
        self, trees: Sequence[Tree], least: int, admits: Callable[[Node], bool] | None
    ) -> None:
        self.trees, self.least, self.admits = trees, least, admits

    def starts(self, root: Route) -> Iterator[Offer]:
        raise NotImplementedError

    def steps(self, route: Route, nodes: Nodes, is_list: bool) -> Iterator[Offer]:
        raise NotImplementedError

    def run(self, source: str | None) -> Iterator[tuple[Route, Nodes]]:
        queue: list[tuple[int, int, int, Route, Nodes]] = []
        best: dict[Nodes, tuple[int, int]] = {}
        turn = count()

        def consider(offers: Iterable[Offer]) -> None:
            for route, reached in offers:
                nodes, rank = tuple(reached), (route.fragility, len(route.xpath))
                if len(nodes) < self.least or _strays_from_label(route, nodes):
                    continue
                if nodes not in best or rank < best[nodes]:
                    best[nodes] = rank
                    heapq.heappush(queue, (*rank, next(turn), route, nodes))

        consider(self.starts(Route(source=source)))
        while queue:
            fragility, length, _, route, nodes = heapq.heappop(queue)
            scopes = len({node.tree for node in nodes})
            if best[nodes] != (fragility, length) or scopes < self._least_for(route):
                continue
            if self.admits and not any(map(self.admits, nodes)):
                continue
            yield route, nodes
            is_list = len(nodes) > scopes
            if is_list:
                route = route._replace(steps_in_list=route.steps_in_list + 1)
            if self._is_worth_entering(route, nodes, scopes):
                consider(self.steps(route, nodes, is_list))

    def _least_for(self, route: Route) -> int:
        """A page has countless positions, and those that few pages fill hold no attribute."""
        is_page = self.trees[0].root.tag == "html" and len(self.trees) > PARAMETERS.probes
        if self.admits or route.is_labelled or not is_page:
            return self.least
        return self.least * (1, 2, 4)[min(route.positions, 2)]

    def _is_worth_entering(self, route: Route, nodes: Nodes, scopes: int) -> bool:
        if route.steps_in_list > PARAMETERS.steps_in_a_list:
            return False
        if self.admits:  # A record is not sought inside each entry of a very long list.
            return len(nodes) <= PARAMETERS.most_records * scopes
        first = nodes[0]
        if route.labels and route.steps > PARAMETERS.steps_in_a_list:
            return False
        if route.steps_in_list and first.tree.root.tag == "html" and _is_jumble(route, nodes):
            return False
        is_menu = scopes > 2 and first.text_count > PARAMETERS.menu_texts and first.parent
        if is_menu and all(node.digest == first.digest for node in nodes):
            return False
        return len(nodes) <= PARAMETERS.most_values * scopes

    def positions(self, kin: Sequence[Node], last: int) -> Iterator[tuple[int, list[Node]]]:
        """The nodes at each position among their namesakes, and at -1 the last ones."""
        by_position: dict[int, list[Node]] = defaultdict(list)
        for node in kin:
            by_position[node.nth].append(node)
        if len(by_position) > 1:
            yield from ((nth, nodes) for nth, nodes in by_position.items() if nth <= last)
            yield -1, list({node.parent: node for node in kin}.values())


class _MarkupWalk(_Walk):
    def starts(self, root: Route) -> Iterator[Offer]:
        # A way down from the root breaks whenever a wrapper is added, and a page has many more.
        is_page = self.trees[0].root.tag == "html"
        descent = root._replace(fragility=Fragility.LINK if is_page else Fragility.NAME)
        yield descent, [tree.root for tree in self.trees]
        for anchor, nodes in find_anchors(self.trees, self.least).items():
            if self.admits and not any(map(self.admits, nodes)):
                continue
            # Records of a bare tag would be found on every other page of the site too.
            is_loose = self.admits and not anchor.test
            yield (
                root.down_to(
                    anchor._replace(fragility=Fragility.GENERATED) if is_loose else anchor
                ),
                nodes,
            )
        labels = {} if self.admits else find_labels(self.trees, max(self.least, 2))
        for anchor, nodes in labels.items():
            firsts = {node.tree: node for node in reversed(nodes)}
            route = root.down_to(anchor)._replace(is_labelled=True, labels=firsts)
            if anchor.test.startswith("starts-with"):
                yield route, nodes
            elif len(nodes) <= 2 * len(self.trees):
                # A label's own node may have a sturdier route, from which no such step is taken.
                yield from self._beside(route, nodes)
                yield from self._runs(route, nodes, anchor)
                parents = list(dict.fromkeys(node.parent for node in nodes if node.parent))
                above = route.then("/..", Fragility.LABEL)
                yield above, parents
                yield from self._next_elements(above, parents, 1)

    def steps(self, route: Route, nodes: Nodes, is_list: bool) -> Iterator[Offer]:
        yield from self._children(route, nodes, is_list)
        is_at_anchor = route.steps == 0 and route.xpath != "."
        narrows = is_at_anchor and (self.admits or (route.is_anchored and not route.is_styled))
        if narrows or (route.is_labelled and route.steps <= 2):
            yield from self._descendants(route, nodes)
        if is_at_anchor and route.is_anchored and not is_list and not self.admits:
            route = route._replace(fragility=route.fragility + Fragility.TAG)
            yield from self._beside(route, nodes)
            frames = [n.parent for n in nodes if n.parent and _frames_an_icon(n.parent)]
            yield from self._next_elements(route.then("/.."), frames, 1)

    def _children(self, route: Route, nodes: Nodes, is_list: bool) -> Iterator[Offer]:
        for tag, kin in _by_tag(child for node in nodes for child in node.children).items():
            if self.admits and not any(map(self.admits, kin)):
                continue
            if tag == TEXT and all(len(node.children) < 2 for node in nodes):
                continue
            # Only a browser adds tbody, so a rule that names it breaks between the two.
            is_optional = tag == "tbody" or (tag == "tr" and nodes[0].tag == "table")
            step = f"/{_TEXT_STEP if tag == TEXT else tag}"
            yield from self._kin(route, step, kin, is_list, Fragility.STYLE * is_optional)
        if nodes[0].tag == "table":
            rows = _once(each for node in nodes for each in node.descendants if each.tag == "tr")
            yield from self._kin(route, "//tr", rows, is_list, 0)

    def _kin(
        self, route: Route, step: str, kin: Sequence[Node], is_list: bool, risk: int
    ) -> Iterator[Offer]:
        if not kin:
            return
        route = route._replace(fragility=route.fragility + risk)
        yield route.then(step, Fragility.STEP + (kin[0].tag == TEXT)), kin
        if is_list and route.positions > route.steps - route.steps_in_list + 1:
            return  # One position picks a field of each entry in a list. More pick nothing.
        last = PARAMETERS.last_cell if kin[0].tag in ("td", "th") else PARAMETERS.last_position
        if _are_entries(kin):
            last = PARAMETERS.last_entry
        for nth, nodes in self.positions(kin, last):
            position = route.then(f"{step}[{'last()' if nth < 0 else nth}]", Fragility.POSITION)
            yield position._replace(fragility=position.fragility + (nth != 1)), nodes

    def _descendants(self, route: Route, nodes: Nodes) -> Iterator[Offer]:
        is_large = max(node.last_order - node.order for node in nodes) > PARAMETERS.most_descendants
        if (is_large and not self.admits) or len(nodes) > PARAMETERS.most_records * len(self.trees):
            return
        under: dict[Anchor, list[Node]] = defaultdict(list)
        for node in _outermost(nodes):
            for inner in filter(self.admits, node.descendants):
                for anchor in inner.anchors:
                    under[anchor].append(inner)
        for anchor, inside in under.items():
            if len(inside) >= self.least:
                yield route.down_to(anchor), inside

    def _beside(self, route: Route, nodes: Sequence[Node]) -> Iterator[Offer]:
        yield from self._next_elements(route, nodes, 1)
        if route.is_labelled:
            yield from self._next_elements(route, nodes, 2)
        texts = (next((s for s in n.later_siblings() if s.tag == TEXT), None) for n in nodes)
        step = f"/following-sibling::{_TEXT_STEP}[1]"
        yield route.then(step, Fragility.DECLARED), _once(filter(None, texts))

    def _next_elements(self, route: Route, nodes: Sequence[Node], nth: int) -> Iterator[Offer]:
        """Counting all elements, not only namesakes, keeps an empty row from reading the next."""
        found = (
            sibling
            for node in nodes
            for sibling in islice((s for s in node.later_siblings() if s.tag != TEXT), nth - 1, nth)
        )
        fragility = Fragility.STEP if nth == 1 else Fragility.POSITION
        for tag, kin in _by_tag(_once(found)).items():
            yield route.then(f"/following-sibling::*[{nth}][self::{tag}]", fragility), kin

    def _runs(self, route: Route, labels: Sequence[Node], anchor: Anchor) -> Iterator[Offer]:
        """All that stands between a label and the next one of its kind."""
        first = labels[0].element
        style = None if first is None else first.get("class")

        def is_value(node: Node) -> bool:
            if node.element is None:
                return first is not None or ":" not in node.raw
            return node.tag != anchor.tag or bool(style and node.element.get("class") != style)

        if first is None:
            kind = "text()[contains(., ':')]"
        else:
            kind = f"{anchor.tag}[@class={literal(style)}]" if style else anchor.tag
        runs = (each for label in labels for each in takewhile(is_value, label.later_siblings()))
        for tag, kin in _by_tag(_once(runs)).items() if kind.isprintable() else ():
            if tag != anchor.tag or style:
                own = f"[not(self::{kind})]" if tag == anchor.tag else ""
                until = f"{own}[preceding-sibling::{kind}[1][{anchor.test}]]"
                yield route.then(f"/following-sibling::{tag}{until}", Fragility.LABEL), kin


class _JsonWalk(_Walk):
    def starts(self, root: Route) -> Iterator[Offer]:
        # Data is a little more fragile than a named element, since no visitor sees it break.
        start = root._replace(fragility=Fragility.CLASS, is_anchored=True)
        yield start, [top for tree in self.trees for top in tree.root.children]

    def steps(self, route: Route, nodes: Nodes, is_list: bool) -> Iterator[Offer]:
        for key, kin in _by_tag(child for node in nodes for child in node.children).items():
            yield route.into(key), kin
        if not is_list or (route.path and not isinstance(route.path[-1], str)):
            return
        kinds: dict[Where, list[Node]] = defaultdict(list)
        for node in nodes:
            for child in node.children:
                if child.tag in _KIND_KEYS and 0 < child.size <= PARAMETERS.longest_label:
                    kinds[Where(child.tag, child.text)].append(node)
        single = route._replace(steps_in_list=route.steps_in_list - 1)
        for where, kin in kinds.items():
            if not where.value.isdigit() and (len(kin) > 1 or self.admits):
                yield single.into(where)._replace(is_labelled=True), kin
        if max(Counter(node.tree for node in nodes).values()) > 1 and nodes[0].children:
            yield single.into(0), list({n.tree: n for n in reversed(nodes)}.values())[::-1]


def _strays_from_label(route: Route, nodes: Nodes) -> bool:
    """A label speaks only for what follows it closely."""
    label = route.labels.get(nodes[0].tree)
    return (
        label is not None
        and not -1 <= nodes[0].first_text - label.first_text <= PARAMETERS.label_reach
    )


def _frames_an_icon(node: Node) -> bool:
    return not node.size and len(node.children) == 1


def _are_entries(kin: Sequence[Node]) -> bool:
    """Whether siblings are a long list of like things, in which a position means nothing."""
    is_long = len(kin) > PARAMETERS.last_position * len({node.parent for node in kin})
    return is_long and kin[0].tag not in ("td", "th", "tr")


def _is_jumble(route: Route, nodes: Nodes) -> bool:
    """Whether a page's nodes lie in each other or, with only a tag in common, all over it."""
    pairs = [(a, b) for a, b in pairwise(nodes) if a.tree is b.tree]
    if any(b.order <= a.last_order for a, b in pairs):
        return True
    apart = sum(b.first_text - a.last_text > PARAMETERS.menu_texts for a, b in pairs)
    is_named = route.is_anchored and not route.is_styled
    return apart >= len({node.tree for node in nodes}) * (3 if is_named else 1)


def _by_tag(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    kin = defaultdict(list)
    for node in nodes:
        kin[node.tag].append(node)
    return kin


def _once(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(nodes))


def _outermost(nodes: Iterable[Node]) -> Iterator[Node]:
    last: Node | None = None
    for node in nodes:
        if last is None or node.tree is not last.tree or node.order > last.last_order:
            yield (last := node)
