"""MDR (Liu et al., 2003): records are adjacent groups of siblings whose tags are alike.

Such a group is a generalized node, and a run of them is a data region.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from benchmarks.baselines.regions import (
    Region,
    Siblings,
    children_of,
    joined,
    main_region,
    typical,
)
from benchmarks.baselines.trees import Trees
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, text_of


@dataclass(frozen=True)
class Parameters:
    most_siblings: int = 10
    """In one generalized node. As in pymdr, a third party's implementation."""
    distance: float = 0.3
    """Generalized nodes this near are alike. As in pymdr."""
    size_ratio: float = 2
    """They are not compared if one has over this many times the other's tags. As in pymdr."""
    least_height: int = 3
    """Of a subtree whose children are compared. As in pymdr."""
    most_tags: int = 3000
    """Larger groups are parts of the page. Ours: it bounds the time."""
    least_block: int = 3
    """The records in a region, for it to be joined with others. Ours."""
    twin_share: float = 0.5
    """At most this share of a generalized node's tags repeat within it. Ours."""


class Run(NamedTuple):
    start: int
    end: int
    size: int
    """The siblings in each generalized node."""


def find_records(page: Page, parameters: Parameters | None = None) -> Region:
    miner = _Miner(Trees(page.root), parameters or Parameters())
    # 1. Find the data regions. 2. Tell the records in each.
    regions = miner.regions(page.root)
    # 3. Join the regions of alike records, and take the most prominent.
    records = main_region(joined(regions, miner.alike, miner.parameters.least_block))
    # 4. Add the records that stand in no region.
    return miner.with_lone_records(records, page.root)


@dataclass(frozen=True)
class _Miner:
    trees: Trees
    parameters: Parameters

    def regions(self, root: Element) -> Iterator[Region]:
        """The records of each data region.

        The paper searches nothing that a region covers. Then a list that is cut into blocks
        gives its blocks, so here the regions inside a region compete with it.
        """
        waiting = [root]
        while waiting:
            parent = waiting.pop()
            if self.trees.shapes[parent].height < self.parameters.least_height:
                continue
            children = children_of(parent)
            waiting += children
            while run := self.widest_run(children):
                nodes = self.nodes_like(run, children)
                yield [record for node in nodes for record in self.records(node)]
                covered = {element for node in nodes for element in node}
                children = [child for child in children if child not in covered]

    def with_lone_records(self, records: Region, root: Element) -> Region:
        """The records in page order, with any single element outside them that is like them."""
        if not records:
            return []
        usual = typical(records)
        by_start = {record[0]: record for record in records}
        taken = {element for record in records for element in record}
        holders = {holder for element in taken for holder in element.iterancestors()}
        found: Region = []
        waiting = [root]
        while waiting:
            element = waiting.pop()
            if element in by_start:
                found.append(by_start[element])
            elif element in taken:
                continue
            elif element not in holders and self._is_lone_record(element, usual):
                found.append([element])
            else:
                waiting += reversed(children_of(element))
        return found

    def _is_lone_record(self, element: Element, usual: Siblings) -> bool:
        is_kin = [each.tag for each in usual] == [element.tag]
        return is_kin and self.alike(usual, [element]) and bool(text_of(element))

    def widest_run(self, children: Sequence[Element]) -> Run | None:
        """The run that covers most tags. Of equal ones, that with the smallest nodes."""
        largest = min(self.parameters.most_siblings, len(children) // 2)
        runs = (
            run
            for size in range(1, largest + 1)
            for offset in range(size)
            for run in self._runs(children, offset, size)
        )
        return max(runs, key=lambda r: self.trees.size(children[r.start : r.end]), default=None)

    def nodes_like(self, run: Run, children: Sequence[Element]) -> list[Siblings]:
        """The run's nodes and their like among its siblings, as a banner may cut a list in two."""
        own = [list(children[at : at + run.size]) for at in range(run.start, run.end, run.size)]
        before = self._alike_in(children[: run.start][::-1], own[0], step=-1)
        return [*reversed(before), *own, *self._alike_in(children[run.end :], own[-1], step=1)]

    def records(self, node: Siblings) -> Region:
        """A node is one record, unless it is a row of a grid that holds several."""
        inside = [children_of(element) for element in node]
        is_grid = (
            len({len(cells) for cells in inside}) == 1
            and len(inside[0]) > 1
            and (len(node) > 1 or node[0].tag != "tr")
            and all(self.alike([a], [b]) for cells in inside for a, b in pairwise(cells))
        )
        return [list(column) for column in zip(*inside, strict=True)] if is_grid else [node]

    def _runs(self, children: Sequence[Element], offset: int, size: int) -> Iterator[Run]:
        start = end = offset
        for at in range(offset, len(children) - 2 * size + 1, size):
            node, following = children[at : at + size], children[at + size : at + 2 * size]
            if self.alike(node, following) and self._is_single(node):
                end = at + 2 * size
                continue
            if end > start:
                yield Run(start, end, size)
            start = end = at + size
        if end > start:
            yield Run(start, end, size)

    def _alike_in(self, siblings: Sequence[Element], node: Siblings, step: int) -> list[Siblings]:
        found: list[Siblings] = []
        at = 0
        while at < len(siblings):
            group = list(siblings[at : at + len(node)][::step])
            is_alike = self.alike(node, group)
            found += [group] if is_alike else []
            at += len(node) if is_alike else 1
        return found

    def _is_single(self, node: Sequence[Element]) -> bool:
        """Alike records also make alike pairs and triples. A node is mostly no repeat itself."""
        twins = {each for a, b in combinations(node, 2) if self.alike([a], [b]) for each in (a, b)}
        return self.trees.size([*twins]) <= self.parameters.twin_share * self.trees.size(node)

    def alike(self, first: Sequence[Element], second: Sequence[Element]) -> bool:
        smaller, larger = sorted(map(self.trees.size, (first, second)))
        if larger > min(self.parameters.size_ratio * smaller, self.parameters.most_tags):
            return False
        return self.trees.distance(first, second) <= self.parameters.distance
