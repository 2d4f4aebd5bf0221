"""Propose: the columns that a site's template offers, whatever the user wants."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.targets import is_url
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.trees.anchors import Fragility
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.learning.learner.trees.routes import Nodes, Route, find_routes, least_scopes
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.pictures import PICTURE_TAGS, is_stand_in
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.wrappers.rules import Rule, refine
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import Take

Texts: TypeAlias = tuple[str, ...]

_READ_ATTRIBUTES = re.compile(
    r"href|src|content|title|alt|datetime|value|aria-label|class|data-[a-z0-9_-]+"
)
_LONGEST_ATTRIBUTE = 1000
_SCOPES_FOR_MARKS = 30


class Place(NamedTuple):
    """Where a column's texts stand: a route, its nodes by scope, and perhaps an HTML attribute."""

    route: Route
    nodes: dict[int, list[Node]]
    attribute: str | None = None

    @property
    def first(self) -> Node:
        return next(iter(self.nodes.values()))[0]

    def texts(self, scope: int) -> Texts:
        nodes = self.nodes.get(scope, ())
        if self.attribute:
            elements = (node.element for node in nodes if node.element is not None)
            texts = [squeeze(element.get(self.attribute, "")) for element in elements]
        else:
            if len(nodes) > 1:
                nodes = [n for n in nodes if n.tag == TEXT or not n.is_struck] or nodes
            texts = [node.text for node in nodes]
        return tuple(filter(None, texts))


class Column:
    """One rule, and the values that it gives in every scope. They are read when asked for."""

    def __init__(self, rule: Rule, places: list[Place], size: int, parent: Column | None) -> None:
        self.rule = rule
        self.places = places
        """Every place that shows these texts, the rule's own first."""
        self.size = size
        """How many scopes there are."""
        self.parent = parent
        """The column that this one was cut from."""
        self.origin: Column = parent.origin if parent else self
        self.answers: dict[object, Any] = {}
        """What its site has worked out about it."""
        self._texts: dict[int, Texts] = {}
        self._values: dict[int, Texts] = {}
        self._cuts: dict[tuple[Step, ...], Column] = {}

    def texts(self, scope: int) -> Texts:
        """What the steps leave in a scope, with its line breaks."""
        if scope not in self._texts:
            if self.parent:
                texts = list(self.parent.texts(scope))
                for step in self.cut_steps if texts else ():
                    texts = step.apply(texts)
                self._texts[scope] = tuple(texts)
            else:
                self._texts[scope] = self.places[0].texts(scope)
        return self._texts[scope]

    def values(self, scope: int) -> Texts:
        if scope not in self._values:
            texts = self.texts(scope)
            self._values[scope] = texts if self.rule.paragraphs else _finished(texts)
        return self._values[scope]

    def cut(self, *steps: Step) -> Column:
        if steps not in self._cuts:
            rule = replace(self.rule, steps=(*self.rule.steps, *steps))
            self._cuts[steps] = Column(rule, self.places, self.size, self)
        return self._cuts[steps]

    @classmethod
    def read(cls, rule: Rule, places: list[Place], scopes: Sequence[Scope]) -> Column:
        """The column that the engine reads with a rule that has no steps."""
        column = cls(rule, places, len(scopes), None)
        column._texts = {scope.index: tuple(rule.select(scope.element)) for scope in scopes}
        return column

    def replay(self, scopes: Sequence[Scope]) -> Column:
        replayed = Column.read(self.origin.rule, self.places, scopes)
        if all(texts == self.origin.texts(at) for at, texts in replayed._texts.items()):
            return self
        for column in reversed(list(self.lineage())[:-1]):
            replayed = replayed.cut(*column.cut_steps)
        return replayed

    def lineage(self) -> Iterator[Column]:
        column: Column | None = self
        while column:
            yield column
            column = column.parent

    @property
    def route(self) -> Route:
        return self.places[0].route

    @property
    def fragility(self) -> int:
        place = self.places[0]
        breadth = 0 if place.attribute else place.first.text_count.bit_length() - 1
        takes = sum(isinstance(step, Take) for step in self.rule.steps)
        burdens = len(self.rule.steps) + takes + max(breadth, 0)
        return self.route.fragility + Fragility.CLASS * burdens

    @property
    def is_declared(self) -> bool:
        """For search engines, in microdata or JSON-LD."""
        routes = (place.route for place in self.places)
        return any(
            "@itemprop" in route.xpath or (route.source == "ld+json" and len(route.path) <= 2)
            for route in routes
        )

    @property
    def cut_steps(self) -> tuple[Step, ...]:
        return self.rule.steps[len(self.parent.rule.steps) :] if self.parent else ()

    @cached_property
    def probes(self) -> list[int]:
        """A few of the scopes in which the rule reaches something."""
        if self.parent:
            return self.origin.probes
        return spread(list(self.places[0].nodes), PARAMETERS.probes)

    @cached_property
    def probed(self) -> list[str]:
        """The first few values in those scopes."""
        return [value for scope in self.probes for value in self.values(scope)[:3]]

    @cached_property
    def distinct_texts(self) -> list[str]:
        """Enough of them to tell what the template prints."""
        scopes = spread(list(self.places[0].nodes), _SCOPES_FOR_MARKS)
        return list(dict.fromkeys(text for scope in scopes for text in self.texts(scope)[:3]))

    @cached_property
    def holds_urls(self) -> bool:
        place = self.places[0]
        if place.attribute in ("href", "src") or (
            not place.attribute and place.first.tag in PICTURE_TAGS
        ):
            return not self.rule.steps and not self._holds_contacts
        return bool(self.probed) and all(map(is_url, self.probed))

    @property
    def _holds_contacts(self) -> bool:
        """Such a link leads to no page. Its scheme is a label, to be cut off."""
        return bool(self.probed) and all(v.startswith(("mailto:", "tel:")) for v in self.probed)


@lru_cache(maxsize=1 << 16)
def _finished(texts: Texts) -> Texts:
    return tuple(refine(list(texts), repeats=True))


class Proposal(NamedTuple):
    columns: list[Column]
    large: list[Place]
    """The places whose texts are long enough to be a long text."""


def propose(scopes: Sequence[Scope]) -> Proposal:
    """A column for each distinct run of texts that some route reads from the scopes."""
    by_texts: dict[tuple[tuple[int, Texts], ...], list[Place]] = defaultdict(list)
    large = []
    least = least_scopes(len(scopes))
    for route, nodes in find_routes((t for scope in scopes for t in scope.trees), len(scopes)):
        for place in _places(route, nodes):
            if not place.attribute and _has_prose(place):
                large.append(place)
            if place.attribute or _could_be_values(place, nodes):
                texts = tuple((at, found) for at in place.nodes if (found := place.texts(at)))
                if len(texts) >= least and _is_readable(place, texts):
                    by_texts[texts].append(place)
    columns = []
    for texts, places in by_texts.items():
        places.sort(key=lambda place: place.route.fragility)
        column = Column(rule_for(places[0], scopes[0].is_page), places, len(scopes), None)
        column._texts = dict.fromkeys(range(len(scopes)), ()) | dict(texts)
        columns.append(column)
    return Proposal(columns, large)


def rule_for(place: Place, is_page: bool) -> Rule:
    route = place.route
    if place.first.tree.is_json:
        return Rule(data=route.source, path=route.path)
    as_seen = not place.attribute and place.first.tag != TEXT
    return Rule(spelled_xpath(route, is_page), data=route.source, as_seen=as_seen)


def spelled_xpath(route: Route, is_page: bool) -> str:
    if not is_page:
        return route.xpath
    return route.xpath[1:] if route.xpath.startswith(".//") else f"/html{route.xpath[1:]}"


def _places(route: Route, nodes: Nodes) -> Iterator[Place]:
    by_scope: dict[int, list[Node]] = defaultdict(list)
    for node in sorted(nodes, key=lambda node: node.order):
        by_scope[node.tree.scope].append(node)
    if len(nodes) > PARAMETERS.most_values * len(by_scope):
        return
    ordered = dict(sorted(by_scope.items()))
    if nodes[0].tree.is_json and not route.path:
        return
    yield Place(route, ordered)
    elements = (node.element for node in spread(nodes, 3) if node.element is not None)
    for name in dict.fromkeys(name for element in elements for name in element.attrib):
        # A page's links and pictures are too many to try each by its position.
        is_far = route.positions > 1 and nodes[0].tree.root.tag == "html"
        if _READ_ATTRIBUTES.fullmatch(name) and not is_far:
            fragility = Fragility.STEP if name == "content" else Fragility.LABEL
            yield Place(route.then(f"/@{name}", fragility), ordered, name)


def _could_be_values(place: Place, nodes: Nodes) -> bool:
    """Whether most of the nodes are less than a part of the page."""
    large = sum(
        n.size > PARAMETERS.longest_value or n.text_count > PARAMETERS.most_texts for n in nodes
    )
    texts = sum(node.text_count for node in nodes)
    return 4 * large <= len(nodes) and texts <= 3 * PARAMETERS.most_values * len(place.nodes)


def _is_readable(place: Place, texts: Sequence[tuple[int, Texts]]) -> bool:
    """An HTML attribute that never changes is part of the template, and no reader sees it."""
    if place.attribute in (None, "content"):
        return True
    distinct = {text for _, found in texts for text in found}
    if place.attribute == "class" and any(len(found) > 1 for _, found in texts):
        return False
    if place.attribute == "src" and any(map(is_stand_in, distinct)):
        return False
    varies = len({found for _, found in texts}) > 1 or len(texts) == 1
    return varies and max(map(len, distinct)) <= _LONGEST_ATTRIBUTE


def _has_prose(place: Place) -> bool:
    sizes = (sum(node.size for node in nodes) for nodes in place.nodes.values())
    return place.first.tag != TEXT and max(sizes) >= 2 * PARAMETERS.longest_label
