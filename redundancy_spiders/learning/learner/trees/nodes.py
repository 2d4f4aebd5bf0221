"""A scope's markup and data as trees of one kind of node, made for quick walking."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

from redundancy_spiders.pages import data
from redundancy_spiders.pages.comments import COMMENTS, commented_markup
from redundancy_spiders.pages.paths import name_test
from redundancy_spiders.pages.reader import is_hidden, is_struck, seen_text
from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, squeeze
from redundancy_spiders.pages.thinning import thinned, thinned_children
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.paths import documents, general_key, members, scalar_text

TEXT = "text()"

_CHROME_TAGS = frozenset({"nav", "footer", "aside"})
_XML_SPACE = " \t\r\n"
_DEEPEST = 200


class Node:
    """An element, a text node, or a value in JSON, where `tag` is its key."""

    __slots__ = (
        "_text", "anchors", "children", "digest", "element", "first_text", "is_chrome",
        "is_hidden", "is_struck", "last_order", "last_text", "nth", "order", "parent", "raw",
        "size", "tag", "tree",
    )  # fmt: skip

    def __init__(self, tree: Tree, parent: Node | None, tag: str, element: Element | None) -> None:
        self.tree, self.parent, self.tag, self.element = tree, parent, tag, element
        self.children: list[Node] = []
        self.anchors: list[Any] = []
        self.nth = 1  # Among the siblings with its tag.
        self.order = self.last_order = len(tree.nodes)
        self.first_text = self.last_text = len(tree.texts)
        self.size = self.digest = 0
        self.raw = ""
        self._text: str | None = None
        self.is_struck: bool = parent is not None and parent.is_struck
        self.is_hidden: bool = parent is not None and parent.is_hidden
        self.is_chrome: bool = tag in _CHROME_TAGS or (parent is not None and parent.is_chrome)
        tree.nodes.append(self)
        if parent:
            parent.children.append(self)

    @property
    def text(self) -> str:
        """What a rule that selects this node starts from."""
        if self._text is None:
            self._text = "" if self.element is None else seen_text(self.element)
        return self._text

    @property
    def text_count(self) -> int:
        return self.last_text - self.first_text

    @property
    def descendants(self) -> list[Node]:
        return self.tree.nodes[self.order + 1 : self.last_order + 1]

    @property
    def texts(self) -> list[Node]:
        return self.tree.texts[self.first_text : self.last_text]

    def first_descendants(self, most: int) -> list[Node]:
        return self.tree.nodes[self.order + 1 : min(self.last_order, self.order + most) + 1]

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def later_siblings(self) -> Iterator[Node]:
        nodes, node = self.tree.nodes, self
        while self.parent and node.last_order < self.parent.last_order:
            node = nodes[node.last_order + 1]
            yield node

    def hold(self, text: str) -> None:
        """Make this node one of its tree's texts."""
        self._text = text
        if text:
            self.tree.texts.append(self)
            self.last_text += 1
            self.size, self.digest = len(text), hash(text)

    def close(self) -> None:
        """Sum up the children, once all are there."""
        self.last_order, self.last_text = len(self.tree.nodes) - 1, len(self.tree.texts)
        counts: dict[str, int] = {}
        for child in self.children:
            child.nth = counts[child.tag] = counts.get(child.tag, 0) + 1
            self.size += child.size
            self.digest = hash((self.digest, child.digest))


class Tree:
    """One source of one scope: its markup, the markup in its comments, or some of its JSON."""

    def __init__(
        self, scope: int, source: str | None, is_json: bool, is_thinned: bool = False
    ) -> None:
        self.scope, self.source, self.is_json = scope, source, is_json
        self.is_thinned = is_thinned
        """It lacks most of any very long run of siblings."""
        self.nodes: list[Node] = []
        self.texts: list[Node] = []

    @property
    def root(self) -> Node:
        return self.nodes[0]

    @cached_property
    def letters(self) -> str:
        """The letters and digits of all its texts in a row, to look for values in."""
        return "".join(phrase_key(node.text) for node in self.texts)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each text starts in `letters`."""
        return list(accumulate((len(phrase_key(node.text)) for node in self.texts), initial=0))


def trees_of(
    scope: int, element: Element, is_json: bool = False, is_thinned: bool = False
) -> list[Tree]:
    """A scope's own tree, and then those of the other sources inside it."""
    if is_json:
        return [_json_tree(scope, None, documents(None, element), is_thinned)]
    trees = [_markup_tree(scope, None, element, is_thinned)]
    if (commented := commented_markup(element)) is not None:
        trees.append(_markup_tree(scope, COMMENTS, commented, is_thinned))
    sources = data.sources(element)
    return trees + [
        _json_tree(scope, name, documents(name, element), is_thinned) for name in sources
    ]


def _markup_tree(scope: int, source: str | None, root: Element, is_thinned: bool) -> Tree:
    tree = Tree(scope, source, is_json=False, is_thinned=is_thinned)
    _add_element(tree, None, root, 0)
    return tree


def _add_element(tree: Tree, parent: Node | None, element: Element, depth: int) -> None:
    node = Node(tree, parent, name_test(element), element)
    if element.attrib or node.tag in ("del", "s", "strike"):
        node.is_struck |= is_struck(element)
        node.is_hidden |= is_hidden(element)
    if node.tag == "select":
        for option in element.iterchildren("option"):
            Node(tree, node, "option", option)
    elif node.tag in UNSEEN_TAGS or depth > _DEEPEST:
        node.hold("")
    else:
        _add_text(tree, node, element.text)
        for child in thinned_children(element) if tree.is_thinned else element:
            if isinstance(child.tag, str):
                _add_element(tree, node, child, depth + 1)
            _add_text(tree, node, child.tail)
    node.close()


def _add_text(tree: Tree, parent: Node, raw: str | None) -> None:
    if raw and raw.strip(_XML_SPACE):
        node = Node(tree, parent, TEXT, None)
        node.raw = raw
        node.hold(squeeze(raw))


def _json_tree(scope: int, source: str | None, values: list[Any], is_thinned: bool) -> Tree:
    tree = Tree(scope, source, is_json=True, is_thinned=is_thinned)
    top = Node(tree, None, "", None)
    for value in _members(tree, values):
        _add_value(tree, top, "", value, 0)
    top.close()
    return tree


def _members(tree: Tree, values: list[Any]) -> Iterable[Any]:
    if not tree.is_thinned:
        return members(values)
    return thinned(list(members(values)), lambda v: tuple(v) if isinstance(v, dict) else None)


def _add_value(tree: Tree, parent: Node, key: str, value: Any, depth: int) -> None:
    node = Node(tree, parent, key, None)
    if not isinstance(value, dict):
        node.hold(scalar_text(value))
        return
    for name, inner in value.items() if depth < _DEEPEST else ():
        for member in _members(tree, [inner]):
            _add_value(tree, node, general_key(name), member, depth + 1)
    node.close()
