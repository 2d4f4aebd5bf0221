"""Finding the likeliest ways to cut some pages into records."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.trees.nodes import Node
from redundancy_spiders.learning.learner.trees.routes import Nodes, Route, find_routes
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.values.phrases import phrase_key

_SCREENED = 10
"""For each segmentation that is measured."""


def segmentations_of(survey: Survey) -> list[Segmentation]:
    """The likeliest sets of repeated nodes, each as it is, filtered, and as starts of runs."""
    sightings = _sightings(survey)
    found = [_abridged(survey, sightings, *each) for each in _repeated(tuple(survey.scopes))]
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
    survey.note_starts(node for each in distinct.values() for node in each.starts)
    return list(distinct.values())


def _sightings(survey: Survey) -> list[tuple[int, int]]:
    """Where the longest value of each example stands: the scope, and which of its texts."""
    found = []
    for scope in survey.scopes:
        for example in survey.examples_in(scope.index):
            keys = (phrase_key(values[0]) for values in example.values.values())
            at = scope.tree.letters.find(max(keys, key=len, default="-"))
            if at >= 0:
                found.append((scope.index, bisect_right(scope.tree.offsets, at) - 1))
    return found


def _abridged(
    survey: Survey, sightings: Sequence[tuple[int, int]], route: Route, nodes: Nodes
) -> Segmentation:
    """A very long list is judged by its beginning, and by where the examples are."""
    most = 3 * PARAMETERS.most_records
    if len(nodes) <= most:
        return Segmentation(survey, route, nodes)
    ends = (bisect_right(nodes, at, key=lambda n: (n.tree.scope, n.first_text)) for at in sightings)
    kept = {
        *range(most),
        *(at for end in ends for at in range(max(end - 3, 0), min(end + 3, len(nodes)))),
    }
    return Segmentation(
        survey, route, tuple(nodes[at] for at in sorted(kept)), scale=len(nodes) / len(kept)
    )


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
