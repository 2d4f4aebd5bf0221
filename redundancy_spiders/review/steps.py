"""What the page may ask of an open scraper, as it sends it."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Index: TypeAlias = Annotated[int, Meta(ge=0)]


class Point(Struct):
    """A click on a page of the sample."""

    sample: str
    """The sample that the user was looking at, which the numbers refer to."""
    page: Index
    spot: Index
    aspect: str = ""
    part: str = ""
    """The words that are selected."""


class _Step(Struct, tag_field="step", tag=str.lower):
    pass


class Add(_Step):
    column: str


class Drop(_Step):
    column: str


class Rename(_Step):
    column: str
    name: str


class Retype(_Step):
    column: str
    type: str


class Move(_Step):
    column: str
    before: str | None


class Take(_Step):
    """An offer becomes a new column, or with `column` takes that one's place."""

    offer: int
    name: str = ""
    column: str | None = None


class Correct(_Step):
    sample: str
    page: Index
    position: Index
    column: str
    text: str
    """None of it says that the cell should be empty."""
    forget: bool = False


class Undo(_Step):
    pass


class Redo(_Step):
    pass


Step: TypeAlias = Add | Drop | Rename | Retype | Move | Take | Correct | Undo | Redo
