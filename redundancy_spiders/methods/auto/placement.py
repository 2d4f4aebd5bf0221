"""What a rule's place on the page says, whatever values it finds there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.likeness import mean
from redundancy_spiders.methods.auto.markup import markup_names
from redundancy_spiders.methods.auto.parameters import Parameters
from redundancy_spiders.methods.auto.site import Column, Site
from redundancy_spiders.methods.labels import inline_label
from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.values.spelling import fold, singular
from redundancy_spiders.wrappers.candidates.anchors import ROOT, Piece, Selector

_PAGES_LOOKED_AT = 4
_USUAL = 0.4
_POSITION = re.compile(r"\[(\d+)\]")
_GENERATED = re.compile(r"\d|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]")


class Placement(NamedTuple):
    label: float = 0.0
    """How well the label beside the values names the attribute."""
    declared: float = 0.0
    nearness: float = 0.0
    """1 at the main heading, falling with the distance from it."""
    cost: float = 0.0
    bent: float = 0.0
    """How much the rule cuts values or lists short where the template shows no reason to."""

    @property
    def is_named(self) -> bool:
        return max(self.label, self.declared) >= 0.7


def place(site: Site, wanted: Expectation, column: Column, parameters: Parameters) -> Placement:
    filled = [pair for pair in zip(site.outlines, column, strict=True) if pair[1]]
    taken = [(o, pieces if wanted.attribute.is_list else pieces[:1]) for o, pieces in filled]
    some = taken[:: max(1, len(taken) // _PAGES_LOOKED_AT)]
    is_declared = any(_declared(*pair, wanted) for pair in some)
    declared = [_declared(*pair, wanted) for pair in taken] if is_declared else [0.0]
    strays = max(_under_other_labels(taken), _unnamed(declared))
    return Placement(
        label=mean(_label(*pair, wanted) for pair in taken),
        declared=mean(declared),
        nearness=mean(_nearness(outline, pieces[0]) for outline, pieces in some),
        cost=parameters.stray_cost * strays,
        bent=2 * mean(_leaves_out(*pair) for pair in taken) if wanted.attribute.is_list else 0.0,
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
    # A label that is not the nearest one may head a whole section, unless it is a menu's link.
    is_menu = anchor.tag == "a" and selector.route.startswith("../../")
    heads = 0.0 if is_menu else 1.0 if anchor.test == "starts-with" else 0.8
    # Some sites repeat a list's label before each member.
    stops_early = bool(named) and selector.first_only and wanted.attribute.is_list
    return placement._replace(
        label=max(placement.label, named * heads),
        cost=placement.cost + unit * frailty,
        bent=placement.bent + 0.5 * stops_early,
    )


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
    return mean(matches)


def _leaves_out(outline: Outline, pieces: Sequence[Piece]) -> bool:
    """Whether a list skips words between its pieces, or ends before its last member."""
    label = outline.label_before(pieces[0].extent.start)
    gaps = (range(one.extent.stop, other.extent.start) for one, other in pairwise(pieces))
    skipped = (at for gap in gaps if len(gap) <= 2 for at in gap)
    return _stops_short(outline, pieces) or any(
        _says_something(outline, at) and outline.texts[at].text != label for at in skipped
    )


def _says_something(outline: Outline, index: int) -> bool:
    """More than a separator, a conjunction or a note."""
    return len(outline.folded[index]) > 3 and outline.texts[index].text[0] not in "(["


def _stops_short(outline: Outline, pieces: Sequence[Piece]) -> bool:
    """Whether a list goes on: under its label again, in the same cell, or with more of a kind."""
    last = pieces[-1]
    later = range(last.extent.stop, min(last.extent.stop + 3, len(outline.texts)))
    following = next((at for at in later if len(outline.folded[at]) > 3), None)
    if not last.extent or following is None or not _says_something(outline, following):
        return False
    if outline.texts[following].text == outline.label_before(pieces[0].extent.start):
        return True
    above = [last.element, *last.element.iterancestors()]
    shared = next(outline.extent(each) for each in above if following in outline.extent(each))
    start = next(at for at in shared if outline.folded[at] or at == following)
    if outline.paths[following] == outline.paths[last.extent[-1]]:
        return start >= pieces[0].extent.start - 1
    label = outline.caption(pieces[0].extent.start)
    is_cell = label is not None and outline.is_label(label) and start == pieces[0].extent.start
    return is_cell and len(shared) <= 12 and last.element.tag in ("a", "span")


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
    distance = max(abs(end - outline.heading) for end in (piece.extent[0], piece.extent[-1]))
    return 1 / (1 + distance / 30)


def _unnamed(declared: Sequence[float]) -> float:
    """The share of pages on which a rule that mostly reads a named element reads another."""
    named = sum(match >= 0.7 for match in declared) / len(declared)
    return 1 - named if named >= _USUAL else 0.0


def _under_other_labels(filled: Sequence[tuple[Outline, Sequence[Piece]]]) -> float:
    """The share of pages on which a rule that reads under labels misses its usual one."""
    labels = Counter(
        singular(fold(label))
        for outline, pieces in filled
        if pieces[0].extent and (label := _row_label(outline, pieces[0]))
    )
    usual = max(labels.values(), default=0)
    wanders = labels.total() >= max(2 * _USUAL * len(filled), 3 * len(labels))
    is_labelled = usual >= _USUAL * len(filled) or wanders
    return (labels.total() - usual) / len(filled) if is_labelled else 0.0


def _row_label(outline: Outline, piece: Piece) -> str | None:
    """A row of a table, or a text such as `Size: 4`, holds its own label. A heading is none."""
    first = piece.extent[0]
    if piece.element.tag == "tr" and outline.is_label(first):
        return outline.texts[first].text
    before = None if outline.caption(first) == outline.heading else outline.label_before(first)
    return before or (None if first == outline.heading else inline_label(outline.texts[first]))
