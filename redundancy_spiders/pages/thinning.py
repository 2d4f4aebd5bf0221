"""Standing in for a very long run of siblings with a few of them, so that learning is bounded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from redundancy_spiders.pages.text import Element

_T = TypeVar("_T")

LONG_RUN = 1000
"""Up to so many siblings are all kept."""

_FOR_EACH_DOUBLING = 20  # So that the longer of two runs stays the longer.
_TAIL = 30
_OF_EACH_LOOK = 3


def thinned(run: Sequence[_T], look: Callable[[_T], Hashable]) -> Sequence[_T]:
    """The head, the tail, and the first few of each look that the head lacks."""
    head = LONG_RUN + _FOR_EACH_DOUBLING * (len(run) // LONG_RUN).bit_length()
    if len(run) <= head + _TAIL:
        return run
    kept, seen = list(run[:head]), Counter(map(look, run[:head]))
    for each in run[head:-_TAIL]:
        if seen[own := look(each)] < _OF_EACH_LOOK and len(kept) < head + LONG_RUN:
            seen[own] += 1
            kept.append(each)
    return [*kept, *run[-_TAIL:]]


def thinned_children(element: Element) -> Sequence[Element]:
    return thinned(list(element), lambda e: (str(e.tag), len(e), e.get("class"), *e.keys()))


def passed_over(root: Element) -> set[Element]:
    """The children that thinning takes out of all of a page's long runs."""
    holders = root.xpath(f"descendant-or-self::*[*[{LONG_RUN}]]")
    return set().union(*(set(each).difference(thinned_children(each)) for each in holders))
