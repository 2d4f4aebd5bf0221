"""RoadRunner (Crescenzi et al., 2001): a template with fields, optional parts and repeats.

The original finds a repeat only where two pages differ in its length. A site's result pages are
mostly of one length, and there may be one page, so here adjacent siblings are matched as pages are.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from redundancy_spiders.methods.baselines.regions import Region, children_of, main_region
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze

TEXT = "#text"


@dataclass(frozen=True)
class Parameters:
    """All are ours. They bound a search that is exponential."""

    most_siblings: int = 4
    """In one record, and in one optional part."""
    most_steps: int = 5000
    """For matching one record."""


class Node(NamedTuple):
    tag: str
    children: Template = ()
    text: str | None = None
    """None in a text that varies: a field."""
    is_optional: bool = False
    is_repeated: bool = False


Template: TypeAlias = tuple[Node, ...]


class _OutOfStepsError(Exception):
    pass


def find_records(page: Page, parameters: Parameters | None = None) -> Region:
    return main_region(_repeats(page.root, parameters or Parameters()))


def template_of(root: Element) -> dict[Element, Node]:
    """For each element, the template that matches it alone."""
    nodes: dict[Element, Node] = {}
    for element in reversed(list(root.iter("*"))):
        children = [*_text(element.text)]
        for child in children_of(element):
            children += [nodes[child], *_text(child.tail)]
        nodes[element] = Node(str(element.tag), tuple(children))
    return nodes


def generalise(template: Template, sample: Template, parameters: Parameters) -> Template | None:
    """The template that also matches the sample, or None if the search finds none."""
    try:
        return _Matching(parameters).rest((), template, sample, may_skip=False)
    except (_OutOfStepsError, RecursionError):
        return None


def _text(raw: str | None) -> Template:
    return (Node(TEXT, text=text),) if (text := squeeze(raw or "")) else ()


def _repeats(root: Element, parameters: Parameters) -> Iterator[Region]:
    nodes = template_of(root)
    for parent in nodes:
        children = children_of(parent)
        for size in range(1, min(parameters.most_siblings, len(children) // 2) + 1):
            start = 0
            while start + 2 * size <= len(children):
                units = [children[at : at + size] for at in range(start, len(children), size)]
                count = _copies([tuple(map(nodes.__getitem__, unit)) for unit in units], parameters)
                if count > 1:
                    yield units[:count]
                start += count * size if count > 1 else 1


def _copies(units: Sequence[Template], parameters: Parameters) -> int:
    """How many units, from the first on, one template matches."""
    template, tags = units[0], [node.tag for node in units[0]]
    for count, unit in enumerate(units[1:], start=1):
        is_whole = [node.tag for node in unit] == tags
        if not is_whole or (wider := generalise(template, unit, parameters)) is None:
            return count
        template = wider
    return len(units)


class _Matching:
    """Reads two rows of siblings in step, and backtracks."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._steps = 0

    def rest(
        self, done: Template, one: Template, other: Template, may_skip: bool = True
    ) -> Template | None:
        self._steps += 1
        if self._steps > self._parameters.most_steps:
            raise _OutOfStepsError
        if not one and not other:
            return done
        results = (self.rest(*move) for move in self._moves(done, one, other, may_skip))
        return next((result for result in results if result is not None), None)

    def _moves(
        self, done: Template, one: Template, other: Template, may_skip: bool
    ) -> Iterator[tuple[Template, Template, Template, bool]]:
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

    def _joined(self, one: Node, other: Node) -> Node | None:
        if (
            one.tag != other.tag
            or (children := self.rest((), one.children, other.children)) is None
        ):
            return None
        return Node(
            one.tag,
            children,
            one.text if one.text == other.text else None,
            one.is_optional or other.is_optional,
            one.is_repeated or other.is_repeated,
        )
