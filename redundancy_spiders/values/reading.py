"""A typed value as it was found in a text."""

from typing import Literal, NamedTuple

import msgspec


class Notation(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a site writes what one value alone leaves open: `1.234` and `01/02/2024`."""

    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None


class Reading(NamedTuple):
    text: str
    """The piece of the text, as it was spelled."""
    start: int
    value: str | int | float
    unit: str | None = None
    magnitude: float | None = None
    """The size in the type's base unit, so that `6 ft` compares with `183 cm`."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


UNKNOWN_NOTATION = Notation()
