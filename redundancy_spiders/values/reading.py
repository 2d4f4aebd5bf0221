"""A typed value as it was found in a text."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import msgspec

# Where two languages give one spelling to different months, the earlier language wins.
LANGUAGES = (
    "en es pt fr de it nl pl ru tr sv da nb fi cs sk sl hu ro el uk ca id "
    "ar fa he hi bn ta te mr ur th vi bg sr hr lt lv et ka hy be mk sq az kk ms tl sw is"
).split()


class Notation(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a site writes what one value alone leaves open: `1.234`, `01/02/2024`, `listopad`."""

    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    language: str | None = None
    """The language of the months' names."""
    places: int | None = None
    """How many decimals a guessed number always has. Only then is `3.10` the same as 3.1."""
    scaled: bool = False
    """A guessed number is also written as `1.2k` or `5B`."""

    def __post_init__(self) -> None:
        if self.language is not None and self.language not in LANGUAGES:
            raise ValueError(
                f"dates in {self.language!r} cannot be read; choose from {', '.join(LANGUAGES)}"
            )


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


Finder = Callable[[str, Notation], Iterator[Reading]]
UNKNOWN_NOTATION = Notation()
