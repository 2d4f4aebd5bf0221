"""Taking a sample of many things, and its mean."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, from all along the sequence."""
    if len(items) <= most:
        return list(items)
    return [items[at * len(items) // most] for at in range(most)]


def mean(values: Iterable[float]) -> float:
    """Zero for no values: a sign that cannot be measured is absent."""
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0
