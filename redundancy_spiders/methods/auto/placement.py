"""What a rule's place on the page says, whatever values it finds there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.likeness import mean
from redundancy_spiders.methods.auto.markup import markup_names
from redundancy_spiders.methods.auto.parameters import Parameters
from redundancy_spiders.methods.auto.site import Column, Site
from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.values.spelling import fold, singular
from redundancy_spiders.wrappers.candidates.anchors import ROOT, Piece, Selector

_PAGES_LOOKED_AT = 6
_POSITION = re.compile(r"\[(\d+)\]")
_GENERATED = re.compile(r"\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]")


class Placement(NamedTuple):
    label: float = 0.0
    """How well the label beside the values names the attribute."""
    declared: float = 0.0
    nearness: float = 0.0
    """1 at the main heading, falling with the distance from it."""
    cost: float = 0.0

    @property
    def is_named(self) -> bool:
        return max(self.label, self.declared) >= 0.7


def place(site: Site, wanted: Expectation, column: Column, parameters: Parameters) -> Placement:
    filled = [pair for pair in zip(site.outlines, column, strict=True) if pair[1]]
    some = filled[:: max(1, len(filled) // _PAGES_LOOKED_AT)]
    is_list = wanted.attribute.is_list
    return Placement(
        label=mean(_label(o, p if is_list else p[:1], wanted) for o, p in filled),
        declared=mean(_declared(o, p if is_list else p[:1], wanted) for o, p in some),
        nearness=mean(_nearness(outline, pieces[0]) for outline, pieces in some),
        cost=parameters.stray_cost * _stray_share(filled),
    )


def hang(placement: Placement, selector: Selector, wanted: Expectation, unit: float) -> Placement:
    """Add what a selector's anchor says, and what its way to the nodes costs."""
    anchor = selector.anchor
    named = max(map(wanted.label_match, anchor.labels), default=0.0)
    if named or anchor.subject in ("@itemprop", "@property"):
        frailty = 0.0
    elif anchor.subject in ("@class", "@id") and _GENERATED.search(anchor.values[0]):
        frailty = 3.0
    else:
        frailty = 5.0 if anchor == ROOT else 1.5 if anchor.test == "contains" else 1.0
    positions = [int(position) for position in _POSITION.findall(selector.route)]
    frailty += sum(0.3 if position == 1 else 1.0 for position in positions)
    frailty += 0.5 * selector.first_only + 0.15 * selector.route.count("/")
    frailty += 0.3 * ("text()" in selector.route) + 1.0 * selector.route.count("/@")
    # A label that is not the nearest one may head a whole section.
    label = max(placement.label, named * (1.0 if anchor.test == "starts-with" else 0.8))
    return placement._replace(label=label, cost=placement.cost + unit * frailty)


def _label(outline: Outline, pieces: Sequence[Piece], wanted: Expectation) -> float:
    """The mean match of the pieces' labels. The members of a list share the first one's."""
    matches: list[float] = []
    end = -1
    for piece in pieces:
        at = outline.caption(piece.extent[0]) if piece.extent else None
        if matches and (at is None or at < end or len(outline.folded[at]) <= 3):
            matches.append(matches[-1])
        elif at is not None and outline.is_label(at):
            matches.append(wanted.label_match(outline.texts[at].text))
        else:
            matches.append(matches[-1] if matches else 0.0)
        end = piece.extent.stop
    return mean(matches) * (0.5 + 0.5 * _wholeness(outline, pieces)) if any(matches) else 0.0


def _wholeness(outline: Outline, pieces: Sequence[Piece]) -> float:
    """The share of the texts that a label heads which the pieces take. Notes do not count."""
    label = outline.caption(pieces[0].extent[0]) if pieces[0].extent else None
    if label is None:
        return 1.0
    above = [pieces[0].element, *pieces[0].element.iterancestors()]
    row = next(outline.extent(each) for each in above if label in outline.extent(each))
    cells = [extent for each in above if label not in (extent := outline.extent(each))]
    is_whole_row = not any(outline.folded[at] for at in range(row.start, label))
    headed = row if is_whole_row or not cells else cells[-1]
    taken = {at for piece in pieces for at in piece.extent}
    left_out = 0
    for at in range(label + 1, headed.stop):
        if (
            at not in taken
            and len(outline.folded[at]) > 3
            and outline.texts[at].text[0] not in "(["
        ):
            if outline.is_label(at) and not outline.slots[at].startswith(
                _slot_path(outline, pieces[0])
            ):
                break
            left_out += 1
    return len(taken) / (len(taken) + left_out)


def _slot_path(outline: Outline, piece: Piece) -> str:
    return outline.slots[piece.extent[0]].partition(".")[0]


def _declared(outline: Outline, pieces: Sequence[Piece], wanted: Expectation) -> float:
    """The best name on each piece or on a close wrapping of the pieces."""
    roomiest = 2 * sum(len(piece.extent) for piece in pieces) + 3
    return mean(
        max(
            (
                wanted.name_match(name)
                for element in [piece.element, *islice(piece.element.iterancestors(), 3)]
                if element is piece.element or 0 < len(outline.extent(element)) <= roomiest
                for name in markup_names(element)
            ),
            default=0.0,
        )
        for piece in (pieces[0], pieces[-1])
    )


def _nearness(outline: Outline, piece: Piece) -> float:
    if not piece.extent or piece.element.tag == "title":
        return 0.7
    distance = 0 if outline.heading in piece.extent else abs(piece.extent[0] - outline.heading)
    return 1 / (1 + distance / 30)


def _stray_share(filled: Sequence[tuple[Outline, Sequence[Piece]]]) -> float:
    """The share of pages on which a rule that mostly reads under one label reads under another."""
    labels = Counter(
        singular(fold(label))
        for outline, pieces in filled
        if pieces[0].extent and (label := outline.label_before(pieces[0].extent[0]))
    )
    usual = max(labels.values(), default=0)
    return (labels.total() - usual) / len(filled) if usual >= 0.4 * len(filled) else 0.0
