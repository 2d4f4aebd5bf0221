"""One way to cut pages into records, and its variants."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from heapq import nlargest
from itertools import islice, pairwise, takewhile
from operator import is_not
from statistics import fmean
from typing import TypeAlias

from redundancy_spiders.learning.learner.link import shown_share
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import spelled_xpath
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.segment.survey import Shape, Survey
from redundancy_spiders.learning.learner.trees.anchors import Fragility
from redundancy_spiders.learning.learner.trees.headings import column_headings
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.learning.learner.trees.routes import Nodes, Route
from redundancy_spiders.pages.paths import literal, normalize_space
from redundancy_spiders.tables.domains.model import Record
from redundancy_spiders.wrappers.records import Records

Run: TypeAlias = tuple[Node, ...]
"""The siblings that make one record."""

_MOST_ROWS = 30
_MOST_FILTERS = 4
_WORTH_IN_A_MENU = 0.2
"""Of a text in a menu or a footer, whose many lists must not crowd out the page's own."""
_PAID = re.compile(r"'.?(?:sponsored|advert|advertisement|promoted|ad).?'\)?$")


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
        further = sum(
            (min(node.text_count, PARAMETERS.most_texts) - 1) * _WORTH_IN_A_MENU**node.is_chrome
            for node in self.starts
        )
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
            _MOST_FILTERS, tests, key=lambda kept: len(kept) * math.sqrt(len(tests[kept]))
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


def _are_alike(headings: Sequence[str], others: Sequence[str]) -> bool:
    """A long table that is printed in parts may reword a heading."""
    same = sum(one == other for one, other in zip(headings, others, strict=False))
    return len(headings) == len(others) and 2 * same > len(headings)


def _is_headed(row: Node) -> bool:
    table = next((node for node in row.ancestors() if node.tag == "table"), None)
    return table is not None and any(n.tag == "th" for n in table.first_descendants(_MOST_ROWS))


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
