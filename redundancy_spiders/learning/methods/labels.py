"""Rules that read all the values under one label, and none under the next."""

from __future__ import annotations

import re

from redundancy_spiders.pages.paths import (
    lineage,
    literal,
    name_test,
    normalize_space,
    tag_path,
)
from redundancy_spiders.pages.text import Element, TextNode, squeeze
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.steps.cutting import After

# A letter, then up to 40 characters in all, then a colon and a value.
_INLINE_LABEL = re.compile(r"([^\W\d_][^:：\x00-\x1f]{1,39}(?::+(?=\s)|：))\s*\S")


def inline_label(node: TextNode) -> str | None:
    """The label in a text such as `Colour: red`, with its colon."""
    match = _INLINE_LABEL.match(normalize_space(node.raw))
    return match[1] if match else None


def inline_rule(node: TextNode, label: str) -> Rule:
    """Reads what follows the label in every text on this one's index-free path."""
    test = f"starts-with(normalize-space(), {literal(label)})"
    return Rule(f"{tag_path(node.parent)}/text()[{test}]", (After(squeeze(label)),))


def is_text(node: TextNode) -> str:
    """The predicate that picks a text node by its whole text."""
    return f"[normalize-space()={literal(normalize_space(node.raw))}]"


def branches(label: TextNode, value: TextNode) -> tuple[list[Element], list[Element]]:
    """The elements from just under the lowest common ancestor down to each of two texts."""
    left, right = lineage(label.parent), lineage(value.parent)
    shared = sum(one is other for one, other in zip(left, right, strict=False))
    return left[shared:], right[shared:]


def route_to_values(label: TextNode, value: TextNode) -> str:
    """The index-free steps from a label to the texts that stand to it as this later one does."""
    to_label, to_value = branches(label, value)
    down = "".join(f"/{name_test(element)}" for element in to_value[1:])
    climb = "../" * len(to_label)
    if not to_value:
        return f"{climb}following-sibling::text(){_under(label, to_label, None)}"
    head = to_value[0]
    if to_label and (styled := _styled(to_label[0], head)):
        climb += f"self::{styled}/"  # Where the class is another, this spares a quadratic search.
    return (
        f"{climb}following-sibling::{name_test(head)}{_under(label, to_label, head)}{down}/text()"
    )


def _under(label: TextNode, to_label: list[Element], head: Element | None) -> str:
    """A predicate on the label's later siblings that fails from the next label on."""
    if not to_label:
        if head is None:
            return "[1]"
        wordy = "contains(., ':')" if ":" in label.text else "string-length(normalize-space()) > 1"
        return f"[preceding-sibling::text()[{wordy}][1]{is_text(label)}]"
    holder = to_label[0]
    kind = name_test(holder)
    if head is not None and head.tag == holder.tag:
        if not (styled := _styled(holder, head)):
            return f"[{_position(head) - _position(holder)}]"
        return f"[not(self::{styled})][preceding-sibling::{styled}[1]//text(){is_text(label)}]"
    return f"[preceding-sibling::{kind}[1]//text(){is_text(label)}]"


def _styled(holder: Element, head: Element) -> str | None:
    """The test for a label's element, where only its class tells it from a value's."""
    style = holder.get("class")
    if holder.tag != head.tag or not style or style == head.get("class") or not style.isprintable():
        return None
    return f"{name_test(holder)}[@class={literal(style)}]"


def _position(element: Element) -> int:
    return sum(1 for _ in element.itersiblings(str(element.tag), preceding=True))
