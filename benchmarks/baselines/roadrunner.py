"""RoadRunner (Crescenzi et al., 2001): a template with fields, optional parts and repeats.

The original finds a repeat only where two pages differ in its length. A site's result pages are
mostly of one length, and there may be one page, so here adjacent siblings are matched as pages are.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from benchmarks.baselines.regions import (
    Region,
    Siblings,
    children_of,
    joined,
    main_region,
)
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze

TEXT = "#text"


@dataclass(frozen=True)
class Parameters:
    """All are ours. The first two bound a search that is exponential."""

    most_siblings: int = 4
    """In one record, and in one optional part."""
    most_steps: int = 5000
    """For matching one record."""
    least_block: int = 3
    """The records in a repeat, for it to be joined with others."""


class Construct(NamedTuple):
    """A tag or a text of a template, with what it holds."""

    tag: str
    children: Expression = ()
    text: str | None = None
    """None in a text that varies: a field."""
    is_optional: bool = False
    is_repeated: bool = False


Expression: TypeAlias = tuple[Construct, ...]


class _OutOfStepsError(Exception):
    pass


def find_records(page: Page, parameters: Parameters | None = None) -> Region:
    parameters = parameters or Parameters()
    # 1. Let each element be a template of itself.
    constructs = template_of(page.root)

    def match(one: Siblings, other: Siblings) -> bool:
        first, second = (tuple(constructs[element] for element in each) for each in (one, other))
        return generalise(first, second, parameters) is not None

    # 2. Find the siblings that one template matches: a repeat.
    repeats = find_repeats(page.root, constructs, parameters)
    # 3. Join the repeats of one template, as a repeat inside another gives, and take the main one.
    records = main_region(joined(repeats, match, parameters.least_block))
    order = {element: at for at, element in enumerate(page.root.iter("*"))}
    return sorted(records, key=lambda record: order[record[0]])


def template_of(root: Element) -> dict[Element, Construct]:
    """For each element, the template that matches it alone."""
    nodes: dict[Element, Construct] = {}
    for element in reversed(list(root.iter("*"))):
        children = [*_text(element.text)]
        for child in children_of(element):
            children += [nodes[child], *_text(child.tail)]
        nodes[element] = Construct(str(element.tag), tuple(children))
    return nodes


def generalise(
    template: Expression, sample: Expression, parameters: Parameters
) -> Expression | None:
    """The template that also matches the sample, or None if the search finds none."""
    try:
        return _Matching(parameters).rest((), template, sample, may_skip=False)
    except (_OutOfStepsError, RecursionError):
        return None


def _text(raw: str | None) -> Expression:
    return (Construct(TEXT, text=text),) if (text := squeeze(raw or "")) else ()


def find_repeats(
    root: Element, constructs: Mapping[Element, Construct], parameters: Parameters
) -> Iterator[Region]:
    """The units of each repeat among siblings. The shortest unit is tried first."""
    waiting = [root]
    while waiting:
        children = children_of(waiting.pop())
        waiting += children
        row = tuple(constructs[child] for child in children)
        taken: set[int] = set()
        for size in range(1, parameters.most_siblings + 1):
            for start in range(len(row) - 2 * size + 1):
                if taken.issuperset(range(start, start + size)):
                    continue
                if starts := _copies(row, start, size, parameters):
                    yield [children[at : at + size] for at in starts]
                    taken.update(at + offset for at in starts for offset in range(size))


def _copies(row: Expression, start: int, size: int, parameters: Parameters) -> list[int]:
    """Where the unit at `start` repeats. Once it has, an optional part may stand between copies."""
    template = row[start : start + size]
    tags = [node.tag for node in template]
    starts, at = [start], start + size
    while at < len(row) and at - starts[-1] - size <= parameters.most_siblings:
        unit = row[at : at + size]
        is_whole = [node.tag for node in unit] == tags
        if is_whole and (wider := generalise(template, unit, parameters)):
            template = wider
            starts.append(at)
            at += size
        elif len(starts) == 1:
            return []
        else:
            at += 1
    return starts


class _Matching:
    """Reads two rows of siblings in step, and backtracks."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._steps = 0

    def rest(
        self, done: Expression, one: Expression, other: Expression, may_skip: bool = True
    ) -> Expression | None:
        self._steps += 1
        if self._steps > self._parameters.most_steps:
            raise _OutOfStepsError
        if not one and not other:
            return done
        results = (self.rest(*move) for move in self._moves(done, one, other, may_skip))
        return next((result for result in results if result is not None), None)

    def _moves(
        self, done: Expression, one: Expression, other: Expression, may_skip: bool
    ) -> Iterator[tuple[Expression, Expression, Expression, bool]]:
        if one and other and (both := self._joined(one[0], other[0])):
            yield (*done, both), one[1:], other[1:], True
        # The tags differ. First try a repeat of what was matched last, then an optional part.
        sides = ((one, other), (other, one))
        for longer, shorter in sides:
            if done and longer and (both := self._joined(done[-1], longer[0])):
                yield (*done[:-1], both._replace(is_repeated=True)), longer[1:], shorter, True
        for longer, shorter in sides:
            if longer and longer[0].is_optional:
                yield (*done, longer[0]), longer[1:], shorter, may_skip
            for span in range(1, min(self._parameters.most_siblings, len(longer)) + 1):
                resumes = [n.tag for n in longer[span : span + 1]] == [n.tag for n in shorter[:1]]
                if may_skip and resumes:
                    skipped = (node._replace(is_optional=True) for node in longer[:span])
                    yield (*done, *skipped), longer[span:], shorter, False

    def _joined(self, one: Construct, other: Construct) -> Construct | None:
        if (
            one.tag != other.tag
            or (children := self.rest((), one.children, other.children)) is None
        ):
            return None
        return Construct(
            one.tag,
            children,
            one.text if one.text == other.text else None,
            one.is_optional or other.is_optional,
            one.is_repeated or other.is_repeated,
        )
