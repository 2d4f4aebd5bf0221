"""Segment: the ways in which pages can be cut into records."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from heapq import nlargest
from itertools import islice, pairwise, takewhile
from operator import is_not
from statistics import fmean
from typing import TypeAlias

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.learner.anchors import Fragility
from redundancy_spiders.learner.columns import spelled_xpath
from redundancy_spiders.learner.link import shown_share
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.routes import Nodes, Route, find_routes
from redundancy_spiders.learner.scopes import Scope, column_headings, spread
from redundancy_spiders.learner.trees import TEXT, Node
from redundancy_spiders.pages.paths import literal, normalize_space
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Records

Shape: TypeAlias = frozenset[str]
"""What a record is made of, as XPath tests that hold for it."""
Run: TypeAlias = tuple[Node, ...]
"""The siblings that make one record."""

_MOST_ROWS = 30
_MOST_FILTERS = 4
_NODES_IN_A_SHAPE = 250
_PAID = re.compile(r"'.?(?:sponsored|advert|advertisement|promoted|ad).?'\)?$")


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
                found += [(scope.index, bisect_right(scope.tree.offsets, at) - 1)] * (at >= 0)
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
        largest = _diverse(found, lambda each: each.bulk, 10 * most, alike=most)
        showing = [each for each in found if each.shows_examples]
        signs = (
            _diverse(largest, lambda each: each.bulk, most // 2),
            _diverse(largest, lambda each: each.bulk * each.likeness**3, most),
            nlargest(
                most, showing, key=lambda s: (s.shows_examples, len(s.starts) > 2, s.likeness)
            ),
        )
        distinct: dict[tuple[Nodes, int], Segmentation] = {}
        for chosen in dict.fromkeys(each for sign in signs for each in sign):
            for variant in chosen.variants():
                key = variant.starts, variant.rows
                if key not in distinct or variant.route.fragility < distinct[key].route.fragility:
                    distinct[key] = variant
        return list(distinct.values())


@dataclass(frozen=True, eq=False)
class Segmentation:
    """Records that start at the nodes of one route, and span up to so many siblings."""

    survey: Survey
    route: Route
    starts: Nodes
    rows: int = 1
    passed_over: Nodes = ()
    """The nodes of the route that a filter took out."""
    scale: float = 1
    """How many records each of the starts stands for."""

    @property
    def is_json(self) -> bool:
        return self.starts[0].tree.is_json

    @cached_property
    def records(self) -> Records:
        if self.is_json:
            return Records(data=self.route.source, path=self.route.path)
        cells = (c.element for n in self.starts if n.tag == "tr" for c in n.children)
        spans = (
            e.get(name, "1") for e in cells if e is not None for name in ("rowspan", "colspan")
        )
        grid = self.rows == 1 and any(span not in ("", "1") for span in spans)
        xpath = spelled_xpath(self.route, self.survey.scopes[0].is_page)
        return Records(xpath, rows=self.rows, data=self.route.source, grid=grid)

    @cached_property
    def runs(self) -> list[Run]:
        return (
            [(start,) for start in self.starts] if self.rows == 1 else _runs(self.starts, self.rows)
        )

    @cached_property
    def judged(self) -> list[Run]:
        return spread(self.runs, PARAMETERS.records_to_judge)

    @cached_property
    def shapes(self) -> list[Shape]:
        return [self.shape_of(run) for run in self.judged]

    def holds(self, node: Node) -> bool:
        place = node.tree.scope, node.order
        at = bisect_right(self.runs, place, key=lambda run: (run[0].tree.scope, run[0].order))
        last = self.runs[at - 1][-1]
        return at > 0 and last.tree is node.tree and node.order <= last.last_order

    def shape_of(self, run: Run) -> Shape:
        return frozenset().union(*map(self.survey.shape, run))

    @cached_property
    def core(self) -> Shape:
        """What most of the records have."""
        counts = Counter(test for shape in self.shapes for test in shape)
        return frozenset(test for test, count in counts.items() if 2 * count > len(self.shapes))

    @cached_property
    def likeness(self) -> float:
        return fmean(map(self.resemblance, self.shapes))

    def resemblance(self, shape: Shape) -> float:
        return (len(shape & self.core) + 1) / (len(shape | self.core) + 1)

    @cached_property
    def bulk(self) -> float:
        """Many records, each of several texts. A few parts of a page are not yet a list."""
        pages = len(self.survey.scopes)
        further = sum(min(node.text_count, PARAMETERS.most_texts) - 1 for node in self.starts)
        return (self.scale * further + 1) * math.log(1 + self.scale * len(self.starts) / pages)

    @cached_property
    def example_shares(self) -> list[tuple[float, Run]]:
        """For each known record, the most that one run shows of it, and that run."""
        best: dict[Record, tuple[float, Run]] = {}
        for run in self.runs:
            tree = run[0].tree
            for example in self.survey.examples_in(tree.scope):
                span = tree.offsets[run[0].first_text], tree.offsets[run[-1].last_text]
                share = shown_share(example, tree.letters, *span)
                if example not in best or share > best[example][0]:
                    best[example] = share, run
        return list(best.values())

    @cached_property
    def shows_examples(self) -> float:
        """How much of the known records it shows, each in a run of its own."""
        by_run: dict[Run, float] = {}
        for share, run in self.example_shares:
            by_run[run] = max(share, by_run.get(run, 0))
        children = self.survey.children
        known = (
            len(self.survey.domain.examples)
            if children is None
            else sum(map(len, children.values()))
        )
        return sum(by_run.values()) / max(known, 1)

    def variants(self) -> Iterator[Segmentation]:
        if self.is_json:
            yield self
            return
        for table in self._by_headings():
            plain = table._without_headers()._without_paid()
            for each in (plain, *plain._filtered()):
                yield each
                if rows := _rows_between(each.starts):
                    yield replace(each, rows=rows, passed_over=())

    def _where(self, test: str, kept: Iterable[Node]) -> Segmentation:
        starts = tuple(kept)
        route = self.route.then(f"[{test}]", Fragility.LINK)
        taken = set(starts)
        return replace(
            self,
            route=route,
            starts=starts,
            passed_over=tuple(n for n in self.starts if n not in taken),
        )

    def _filtered(self) -> Iterator[Segmentation]:
        """The subsets that have something which the rest lack: without headers and banners."""
        holders: dict[str, list[Node]] = defaultdict(list)
        for node in self.starts:
            for test in self.survey.shape(node):
                holders[test].append(node)
        tests: dict[Nodes, list[str]] = defaultdict(list)
        for test in sorted(
            (t for t in holders if 1 < len(holders[t]) < len(self.starts)), key=_preference
        ):
            tests[tuple(holders[test])].append(test)
        for kept in nlargest(
            _MOST_FILTERS, tests, key=lambda kept: len(kept) * len(tests[kept]) ** 0.5
        ):
            yield self._where(tests[kept][0], kept)

    def _without_headers(self) -> Segmentation:
        kept = [n for n in self.starts if n.tag != "tr" or any(c.tag == "td" for c in n.children)]
        is_mixed = 1 < len(kept) < len(self.starts)
        return replace(self._where("td", kept), passed_over=()) if is_mixed else self

    def _without_paid(self) -> Segmentation:
        """An advertisement is made to look like a record, but says what it is in its markup."""
        tests = Counter(test for node in self.starts for test in self.survey.shape(node))
        paid = sorted((test for test in tests if _PAID.search(test.rstrip("]"))), key=_preference)
        for test in paid:
            if 3 * tests[test] <= len(self.starts):
                kept = (node for node in self.starts if test not in self.survey.shape(node))
                return replace(self._where(f"not({test})", kept), passed_over=())
        return self

    def _by_headings(self) -> Iterator[Segmentation]:
        """Rows under other headings are other records."""
        if self.starts[0].tag != "tr":
            yield self
            return
        bodies = {node.parent: node for node in self.starts}
        headings = {
            body: tuple(column_headings(row.element))
            for body, row in bodies.items()
            if row.element is not None
        }
        kinds: set[tuple[str, ...]] = set()
        for body, own in headings.items():
            headings[body] = next((kind for kind in sorted(kinds) if _are_alike(kind, own)), own)
            kinds |= {headings[body]} - {()}
        for own in sorted(kinds) if len(kinds) > 1 else ():
            telling = [text for text in own if text and all(text not in k for k in kinds - {own})]
            kept = [node for node in self.starts if headings[node.parent] == own]
            if telling and telling[0].isprintable() and len(kept) > 1:
                cell = f"*[normalize-space()={literal(normalize_space(telling[0]))}]"
                table = self._where(
                    f"ancestor::table[1]/descendant::tr[position() < 4]/{cell}", kept
                )
                yield replace(table, passed_over=())
        if len(kinds) < 2 or not any(map(_is_headed, bodies.values())):
            yield self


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
        best += [each] * (taken[kind] <= alike)
    return best[:most]


def _wrapping(route: Route, nodes: Nodes) -> tuple[int, int]:
    """Of the layers around the same texts, the sturdiest that has all the links and pictures."""
    inside = (each for node in nodes[:3] for each in (node, *node.descendants))
    return -sum(node.tag in ("a", "img") for node in inside), route.fragility


def _are_alike(headings: Sequence[str], others: Sequence[str]) -> bool:
    """A long table that is printed in parts may reword a heading."""
    same = sum(one == other for one, other in zip(headings, others, strict=False))
    return len(headings) == len(others) and 2 * same > len(headings)


def _is_headed(row: Node) -> bool:
    table = next((node for node in row.ancestors() if node.tag == "table"), None)
    return table is not None and any(n.tag == "th" for n in table.first_descendants(_MOST_ROWS))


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


def _preference(test: str) -> tuple[bool, bool, int, str]:
    """A test of the structure is likelier to hold for every record than one of its data."""
    is_class = "@class" in test and not any(map(str.isdigit, test))
    return (
        "@" in test and not is_class,
        "'" not in test and not test.startswith("td"),
        len(test),
        test,
    )


def _runs(starts: Nodes, most: int) -> list[Run]:
    """As `Records` gathers them."""
    is_start = set(starts)
    runs = []
    for start in starts:
        run, rows = [start], 1
        for sibling in takewhile(lambda node: node not in is_start, start.later_siblings()):
            rows += sibling.tag != TEXT
            if rows > most:
                break
            run.append(sibling)
        runs.append(tuple(run))
    return runs


def _rows_between(starts: Nodes) -> int | None:
    """The most siblings from one start to the next, if there is usually text among them."""
    spans = []
    starts = starts[: PARAMETERS.most_records]
    for start, following in pairwise(starts):
        if start.parent is following.parent:
            later = islice(start.later_siblings(), 2 * _MOST_ROWS)
            between = list(takewhile(partial(is_not, following), later))
            if any(node.size for node in between):
                spans.append(1 + sum(node.tag != TEXT for node in between))
    if len(spans) < max(1, PARAMETERS.usual * (len(starts) - len({s.parent for s in starts}))):
        return None
    usual = sorted(spans)[len(spans) // 2]
    return min(max(max(span for span in spans if span <= 2 * usual), 2), _MOST_ROWS)
