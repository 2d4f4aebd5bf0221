"""MDR (Liu et al., 2003): records are adjacent groups of siblings whose tags are alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from redundancy_spiders.methods.baselines.regions import Region, Rows, children_of, main_region
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element


@dataclass(frozen=True)
class Parameters:
    most_siblings: int = 10
    """In one group. As in pymdr, a third party's implementation."""
    distance: float = 0.3
    """Groups this near are alike. As in pymdr."""
    least_height: int = 3
    """Of a subtree whose children are compared. As in pymdr."""
    most_tags: int = 3000
    """Larger groups are parts of the page. Ours: it bounds the time."""


class Run(NamedTuple):
    start: int
    end: int
    size: int
    """The siblings in each group."""


def find_records(page: Page, parameters: Parameters | None = None) -> Region:
    return main_region(_Miner(parameters or Parameters()).regions(page.root))


class _Miner:
    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._tags = cache(lambda element: [str(each.tag) for each in element.iter("*")])

    def regions(self, root: Element) -> Iterator[Region]:
        waiting = [root]
        while waiting:
            parent = waiting.pop()
            if not _is_as_high(parent, self._parameters.least_height):
                continue
            children, done = children_of(parent), 0
            while run := self._widest_run(children, done):
                starts = range(run.start, run.end, run.size)
                yield [r for at in starts for r in self._records(children[at : at + run.size])]
                waiting += children[done : run.start]
                done = run.end
            waiting += children[done:]

    def _widest_run(self, children: Sequence[Element], first: int) -> Run | None:
        """A run replaces the best so far if it covers more siblings and starts no later."""
        best = None
        for size in range(1, min(self._parameters.most_siblings, (len(children) - first) // 2) + 1):
            for offset in range(first, first + size):
                run = self._first_run(children, offset, size)
                if run and (
                    best is None
                    or (run.end - run.start > best.end - best.start and run.start <= best.start)
                ):
                    best = run
        return best

    def _first_run(self, children: Sequence[Element], offset: int, size: int) -> Run | None:
        run = None
        for at in range(offset, len(children) - 2 * size + 1, size):
            if self._alike(children[at : at + size], children[at + size : at + 2 * size]):
                run = Run(run.start if run else at, at + 2 * size, size)
            elif run:
                break
        return run

    def _records(self, group: Rows) -> Region:
        """A group is one record, unless it is a row of a grid that holds several."""
        inside = [children_of(element) for element in group]
        is_grid = (
            len({len(cells) for cells in inside}) == 1
            and len(inside[0]) > 1
            and (len(group) > 1 or group[0].tag != "tr")
            and all(self._alike([a], [b]) for cells in inside for a, b in pairwise(cells))
        )
        return [list(column) for column in zip(*inside, strict=True)] if is_grid else [group]

    def _alike(self, first: Sequence[Element], second: Sequence[Element]) -> bool:
        one, other = ([tag for e in group for tag in self._tags(e)] for group in (first, second))
        shorter, longer = sorted((len(one), len(other)))
        if longer > min(2 * shorter, self._parameters.most_tags):
            return False
        return (
            Levenshtein.distance(one, other) <= self._parameters.distance * (shorter + longer) / 2
        )


def _is_as_high(element: Element, height: int) -> bool:
    return height <= 1 or any(_is_as_high(child, height - 1) for child in children_of(element))
