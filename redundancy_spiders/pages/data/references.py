"""Turn data whose parts refer to each other into a plain tree."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from redundancy_spiders.pages.data.parsing import MAX_DEPTH, LimitError, too_deep

# Shared parts are copied, so a few bytes could unfold into more than memory holds.
SPARE_VALUES = 50_000


@dataclass(frozen=True, slots=True)
class Reference:
    """Stands for the value under a key, or for `otherwise` if that is unknown or encloses it."""

    key: Hashable
    otherwise: Any = None


class Resolver:
    """Copies values with their references replaced by what `look_up` gives for the key.

    In all it makes one value for each of the `characters` in the data, and `SPARE_VALUES` more.
    It follows no more than `max_hops` references inside each other.
    """

    def __init__(
        self, look_up: Callable[[Any], Any], characters: int, max_hops: int = MAX_DEPTH
    ) -> None:
        self._look_up = look_up
        self._values_left = characters + SPARE_VALUES
        self._max_hops = max_hops

    def resolve(self, value: Any, enclosing: tuple[Hashable, ...] = (), depth: int = 0) -> Any:
        while isinstance(value, Reference):
            self._count()
            target = None
            if value.key not in enclosing and len(enclosing) < self._max_hops:
                target = self._look_up(value.key)
            enclosing = (*enclosing, value.key)
            value = value.otherwise if target is None else target
        self._count()
        if depth > MAX_DEPTH:
            raise too_deep()
        if isinstance(value, dict):
            return {key: self.resolve(part, enclosing, depth + 1) for key, part in value.items()}
        if isinstance(value, list):
            return [self.resolve(part, enclosing, depth + 1) for part in value]
        return value

    def _count(self) -> None:
        self._values_left -= 1
        if self._values_left < 0:
            raise LimitError("made of references that unfold to many times its size")
