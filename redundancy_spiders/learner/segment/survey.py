"""Finding the likeliest ways to cut some pages into records."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from itertools import pairwise

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.segment.segmentation import Segmentation, Shape
from redundancy_spiders.learner.trees.nodes import TEXT, Node
from redundancy_spiders.learner.trees.routes import Nodes, Route, find_routes
from redundancy_spiders.learner.trees.scopes import Scope
from redundancy_spiders.values.phrases import phrase_key

_NODES_IN_A_SHAPE = 250
_SCREENED = 10
"""For each segmentation that is measured."""


class Survey:
    """Some pages, with what is known of the records that they may list."""

    def __init__(
        self,
        scopes: Sequence[Scope],
        domain: Domain,
        children: Mapping[int, Sequence[Record]] | None = None,
    ) -> None:
        self.scopes, self.domain = scopes, domain
        self.children = children
        """For a group, its known children in each scope."""
        self._shapes: dict[Node, Shape] = {}
        self.shown: dict[str, frozenset[str]] = {}
        """The attributes of which each text seems to hold a value, as far as was asked."""

    def examples_in(self, scope: int) -> Sequence[Record]:
        return self.domain.examples if self.children is None else self.children.get(scope, ())

    def shape(self, node: Node) -> Shape:
        if node not in self._shapes:
            self._shapes[node] = frozenset(_tests(node))
        return self._shapes[node]

    @cached_property
    def shared_texts(self) -> frozenset[str]:
        """The texts that every page has, and which are therefore no record's own."""
        texts = [{node.text for node in scope.tree.texts} for scope in self.scopes]
        return frozenset(set.intersection(*texts) if len(texts) > 1 else ())

    @cached_property
    def own_counts(self) -> list[list[int]]:
        """For each page, how many of its own texts come before each text."""
        counts = []
        for scope in self.scopes:
            running = [0]
            for node in scope.tree.texts:
                running.append(
                    running[-1] + (not node.is_chrome and node.text not in self.shared_texts)
                )
            counts.append(running)
        return counts

    @cached_property
    def longest_texts(self) -> list[list[Node]]:
        own = (
            (n for n in scope.tree.texts if n.text not in self.shared_texts)
            for scope in self.scopes
        )
        return [
            nlargest(PARAMETERS.most_records, texts, key=lambda node: node.size) for texts in own
        ]

    @cached_property
    def _sightings(self) -> list[tuple[int, int]]:
        """Where the longest value of each example stands: the scope, and which of its texts."""
        found = []
        for scope in self.scopes:
            for example in self.examples_in(scope.index):
                keys = (phrase_key(values[0]) for values in example.values.values())
                at = scope.tree.letters.find(max(keys, key=len, default="-"))
                if at >= 0:
                    found.append((scope.index, bisect_right(scope.tree.offsets, at) - 1))
        return found

    def _abridged(self, route: Route, nodes: Nodes) -> Segmentation:
        """A very long list is judged by its beginning, and by where the examples are."""
        most = 3 * PARAMETERS.most_records
        if len(nodes) <= most:
            return Segmentation(self, route, nodes)
        ends = (
            bisect_right(nodes, at, key=lambda n: (n.tree.scope, n.first_text))
            for at in self._sightings
        )
        kept = {
            *range(most),
            *(at for end in ends for at in range(max(end - 3, 0), min(end + 3, len(nodes)))),
        }
        return Segmentation(
            self, route, tuple(nodes[at] for at in sorted(kept)), scale=len(nodes) / len(kept)
        )

    @cached_property
    def starts_by_tag(self) -> dict[str, list[Node]]:
        found: dict[str, dict[Node, None]] = defaultdict(dict)
        for each in self.segmentations:
            found[each.starts[0].tag] |= dict.fromkeys(each.starts)
        return {tag: list(nodes) for tag, nodes in found.items()}

    @cached_property
    def segmentations(self) -> list[Segmentation]:
        """The likeliest sets of repeated nodes, each as it is, filtered, and as starts of runs."""
        found = [self._abridged(*each) for each in _repeated(tuple(self.scopes))]
        most = PARAMETERS.segmentations
        showing = [each for each in found if each.shows_examples]
        signs = [
            nlargest(most, showing, key=lambda s: (s.shows_examples, len(s.starts) > 2, s.likeness))
        ]
        for is_json in (False, True):  # A script's many arrays must not crowd out the markup.
            own = (each for each in found if each.is_json == is_json)
            largest = _diverse(own, lambda each: each.bulk, _SCREENED * most, alike=most)
            signs += [_diverse(largest, lambda each: each.bulk, most // 2)]
            signs += [_diverse(largest, lambda s: s.bulk * s.likeness**3, most // (1 + is_json))]
        distinct: dict[tuple[Nodes, int], Segmentation] = {}
        for chosen in dict.fromkeys(each for sign in signs for each in sign):
            for variant in chosen.variants():
                key = variant.starts, variant.rows
                if key not in distinct or variant.route.fragility < distinct[key].route.fragility:
                    distinct[key] = variant
        return list(distinct.values())


@lru_cache(maxsize=1)  # A page may be tried for several domains.
def _repeated(scopes: tuple[Scope, ...]) -> list[tuple[Route, Nodes]]:
    routes = find_routes((t for scope in scopes for t in scope.trees), len(scopes), _may_be_record)
    same_texts: dict[object, list[tuple[Route, Nodes]]] = defaultdict(list)
    for route, nodes in routes:
        if _is_repeated(nodes):
            same_texts[tuple((n.tree, n.first_text, n.last_text) for n in nodes)].append(
                (route, nodes)
            )
    return [min(layers, key=lambda layer: _wrapping(*layer)) for layers in same_texts.values()]


def _diverse(
    found: Iterable[Segmentation], sign: Callable[[Segmentation], float], most: int, alike: int = 2
) -> list[Segmentation]:
    """The best by a sign, with only a few of those whose records are of one tag and size."""
    taken: Counter[tuple[str, int]] = Counter()
    best = []
    for each in sorted(found, key=sign, reverse=True):
        kind = each.starts[0].tag, each.starts[len(each.starts) // 2].text_count.bit_length()
        taken[kind] += 1
        if taken[kind] <= alike:
            best.append(each)
    return best[:most]


def _wrapping(route: Route, nodes: Nodes) -> tuple[int, int]:
    """Of the layers around the same texts, the sturdiest that has all the links and pictures."""
    inside = (each for node in nodes[:3] for each in (node, *node.descendants))
    return -sum(node.tag in ("a", "img") for node in inside), route.fragility


def _may_be_record(node: Node) -> bool:
    return node.last_text - node.first_text > (node.tag in ("td", "th")) and bool(node.children)


def _is_repeated(nodes: Nodes) -> bool:
    if len(nodes) <= len({node.tree for node in nodes}):
        return False
    return all(a.tree is not b.tree or a.last_order < b.order for a, b in pairwise(nodes))


def _tests(node: Node) -> Iterator[str]:
    if node.tree.is_json:
        yield from (inner.tag for inner in node.first_descendants(_NODES_IN_A_SHAPE))
        return
    yield from (anchor.test for anchor in node.anchors if anchor.test)
    for child in node.children:
        if child.tag != TEXT and (child.nth == 1 or child.tag == "td"):
            yield child.tag if child.nth == 1 else f"td[{child.nth}]"
    for inner in node.first_descendants(_NODES_IN_A_SHAPE):
        yield from (f".//{anchor.step}" for anchor in inner.anchors)
