"""Anchors: tests that find a node wherever it stands, by its name, its link or its label."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node, Tree
from redundancy_spiders.pages.generated_names import is_generated, lasting_stem
from redundancy_spiders.pages.paths import literal, normalize_space
from redundancy_spiders.pages.text import Element
from redundancy_spiders.values.spelling import fold, singular


class Fragility(IntEnum):
    """How readily a part of a rule breaks. Of two that read the same, the sturdier is kept."""

    STEP = 1
    DECLARED = 2
    LABEL = 3
    NAME = 4
    CLASS = 5
    TAG = 6
    POSITION = 7
    LINK = 8
    STYLE = 12
    GENERATED = 24


class Anchor(NamedTuple):
    tag: str
    test: str
    """An XPath predicate, or nothing for the tag alone."""
    fragility: Fragility

    @property
    def step(self) -> str:
        return f"{self.tag}[{self.test}]" if self.test else self.tag


_DECLARING = frozenset({"itemprop", "itemtype", "property"})
_NAMING = frozenset({"id", "name", "rel", "slot", "headers", "aria-label", "title"})
_STYLING = frozenset({"style", "color", "size", "bgcolor", "width", "align", "valign", "colspan"})
_TELLING_TAGS = frozenset(
    "title h1 h2 h3 h4 h5 h6 a img time li p dd dt del ins b strong i em small table article main "
    "address blockquote figure option code font".split()
)
_LABEL_TAGS = frozenset({"th", "dt", "b", "strong", "label", "h2", "h3", "h4", "h5", "h6"})
_LABEL_CLASS = re.compile("label|key|term|head|caption", re.IGNORECASE)
_TEST_HOOK = re.compile("test|qa|cy$|component")
_MEANINGFUL = re.compile(r"(?=.*[a-zA-Z]{4})[a-zA-Z_-]+")
_WORDY = re.compile(r"(?!true$|false$)(?=.*[^\W\d_]{2})[\w:./ -]{1,60}")
_LINK_PART = re.compile(
    r"(?<![/:])/[A-Za-z_-]{1,20}(?=/)|(?<=[?&])[A-Za-z_]{1,20}=|^(?:mailto|tel):"
)
_INLINE_LABEL = re.compile(r"([^\W\d_][^:：\x00-\x1f]{0,39}(?::(?!//)|：))\s*\S")
_LETTER = re.compile(r"[^\W\d_]")


def find_anchors(trees: Sequence[Tree], least: int) -> dict[Anchor, list[Node]]:
    """The nodes of each anchor that occurs in `least` trees. Each node learns of its own."""
    found: dict[Anchor, list[Node]] = defaultdict(list)
    for tree in trees:
        for node in tree.nodes[1:]:
            node.anchors = []
            if node.element is not None:
                for anchor in own_anchors(node.tag, node.element):
                    found[anchor].append(node)
    found = {a: nodes for a, nodes in found.items() if _occurs(nodes, least)}
    for anchor, nodes in found.items():
        for node in nodes:
            node.anchors.append(anchor)
    return found


def own_anchors(tag: str, element: Element) -> list[Anchor]:
    anchors = [Anchor(tag, "", Fragility.TAG)] if tag in _TELLING_TAGS else []
    for name, value in element.items():
        anchors += _attribute_anchors(tag, name, value)
    return anchors


@lru_cache(maxsize=1 << 16)
def _attribute_anchors(tag: str, name: str, value: str) -> tuple[Anchor, ...]:
    if not value.isprintable() or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        return ()
    equal = f"@{name}={literal(value)}"
    if name == "class":
        return tuple(dict.fromkeys(_class_anchors(tag, value)))
    if name == "href":
        parts = [f"{p}/" if p.startswith("/") else p for p in _LINK_PART.findall(value)[:2]]
        tests = dict.fromkeys(f"contains(@href, {literal(part)})" for part in parts)
        return tuple(Anchor(tag, test, Fragility.LINK) for test in tests)
    if name in ("title", "aria-label") and tag == "a":
        return ()  # It repeats the link's text.
    if name in _STYLING:
        return (
            (Anchor(tag, equal, Fragility.STYLE),) if len(value) <= PARAMETERS.longest_label else ()
        )
    is_data = name.startswith("data-")
    anchors = [Anchor(tag, f"@{name}", Fragility.LINK)] if is_data else []
    if (is_data or name in _NAMING or name in _DECLARING) and _WORDY.fullmatch(value):
        is_name = name in ("id", "name") or _TEST_HOOK.search(name)
        lasting = Fragility.NAME if is_name else Fragility.TAG
        lasting = Fragility.DECLARED if name in _DECLARING else lasting
        anchors.append(Anchor(tag, equal, Fragility.GENERATED if is_generated(value) else lasting))
    return tuple(anchors)


def _class_anchors(tag: str, classes: str) -> Iterator[Anchor]:
    names = classes.split()
    for name in names:
        if stem := lasting_stem(name):
            yield Anchor(tag, f"contains(@class, {literal(stem)})", Fragility.CLASS)
        elif re.fullmatch(r"[\w-]+", name):
            test = f"contains(concat(' ', @class, ' '), ' {name} ')"
            lasting = Fragility.CLASS if _MEANINGFUL.fullmatch(name) else Fragility.LINK
            yield Anchor(tag, test, Fragility.GENERATED if is_generated(name) else lasting)
    if 0 < len(classes) <= PARAMETERS.longest_label:
        if any(is_generated(name) for name in names):
            fragility = Fragility.GENERATED
        else:
            fragility = Fragility.NAME if _MEANINGFUL.fullmatch(classes) else Fragility.LINK
        yield Anchor(tag, f"@class={literal(classes)}", fragility)


def find_labels(trees: Sequence[Tree], least: int) -> dict[Anchor, list[Node]]:
    """The nodes that are, or start with, a short text that recurs in `least` trees.

    `Director:` and `Directors:` are one label, found by either spelling.
    """
    spellings: dict[tuple[str, bool], list[tuple[Node, str]]] = defaultdict(list)
    for tree in trees:
        for node in tree.texts:
            if len(node.text) <= PARAMETERS.longest_label and _LETTER.search(node.text):
                spellings[_label_key(node.text), False].append((node, normalize_space(node.raw)))
            has_colon = ":" in node.text or "：" in node.text
            if has_colon and (inline := _INLINE_LABEL.match(normalize_space(node.raw))):
                spellings[_label_key(inline[1]), True].append((node, inline[1]))
    found: dict[Anchor, list[Node]] = {}
    for (_, is_inline), uses in spellings.items():
        texts = [node for node, _ in uses]
        is_marked = is_inline or is_set_off(texts[0])
        if _occurs(texts, least if is_marked else 3 * least) and (
            is_marked or _leads_to_change(texts)
        ):
            found |= _label_anchors(uses, is_inline, is_marked)
    return {anchor: nodes for anchor, nodes in found.items() if _occurs(nodes, least)}


@lru_cache(maxsize=1 << 16)
def _label_key(text: str) -> str:
    key = singular(fold(text))
    return f"{key}:" if text.endswith((":", "：")) else key


def is_set_off(text: Node) -> bool:
    """Whether a colon or the markup says that a text is a label, and not a value that recurs."""
    holders = [node for node in islice(text.ancestors(), 2) if node.text_count <= 2]
    classes = " ".join(
        node.element.get("class", "") for node in holders if node.element is not None
    )
    is_marked = any(node.tag in _LABEL_TAGS for node in holders) or _LABEL_CLASS.search(classes)
    return text.text.endswith((":", "：")) or bool(is_marked)


def _leads_to_change(texts: Sequence[Node]) -> bool:
    """An entry of a menu recurs too, but always before the same text."""
    after = {tuple(n.text for n in t.tree.texts[t.last_text : t.last_text + 2]) for t in texts}
    return len(after) > 2 or (len(after) == 2 and len(texts) <= PARAMETERS.probes)


def _label_anchors(
    uses: Sequence[tuple[Node, str]], is_inline: bool, is_marked: bool
) -> dict[Anchor, list[Node]]:
    holders: dict[tuple[str, bool], list[tuple[Node, str]]] = defaultdict(list)
    for text, label in uses:
        if not label.replace("\xa0", "").isprintable() or text.parent is None:
            continue
        if len(text.parent.children) > 1 or text.parent.parent is None:
            holders[TEXT, is_inline].append((text, label))
        for holder in text.ancestors():
            is_more = is_inline or holder.text_count > 1
            if holder.first_text != text.first_text or holder.parent is None:
                break
            holders[holder.tag, is_more].append((holder, label))
            if is_more:
                break
    anchors = {}
    for (tag, is_more), held in holders.items():
        form = "starts-with(normalize-space(), {})" if is_more else "normalize-space()={}"
        labels = sorted({label for _, label in held})
        if len(labels) <= PARAMETERS.most_namesakes:
            test = " or ".join(form.format(literal(label)) for label in labels)
            fragility = Fragility.NAME if is_more else Fragility.LABEL
            fragility = fragility if is_marked else Fragility.STYLE
            anchors[Anchor(tag, test, fragility)] = sorted((n for n, _ in held), key=reading_order)
    return anchors


def reading_order(node: Node) -> tuple[int, int]:
    return node.tree.scope, node.order


def _occurs(nodes: Iterable[Node], least: int) -> bool:
    return len({node.tree for node in nodes}) >= least
