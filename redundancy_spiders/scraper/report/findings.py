"""What there is to say about each learned attribute, whichever way it is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.wording import as_text, counted, quoted
from redundancy_spiders.wrappers.model import Field

_VALUES_SHOWN = 3
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Finding:
    name: str
    field: Field
    filled: int
    total: int
    values: list[str]
    """A few distinct ones."""


def findings(trained: Trained) -> Iterator[Finding]:
    items = [item for found in trained.items.values() for item in found]
    for name, field in trained.wrapper.attributes.items():
        values = [item[name] for item in items if item[name] is not None]
        few: dict[str, None] = {}
        for value in values:
            few[as_text(value)] = None
            if len(few) == _VALUES_SHOWN:
                break
        yield Finding(name, field, len(values), len(items), list(few))


def objections(trained: Trained) -> Iterator[str]:
    """Where the wrapper and the user's examples part."""
    for each in trained.contradictions:
        typed, read = (quoted(values) for values in (each.typed, each.read))
        if each.nearest is None:
            yield f"{each.attribute} on {each.url}: you typed {typed}, and it reads {read}"
        else:
            nearest = quoted([each.nearest])
            yield f"{each.attribute}: {typed} is not on {each.url}. The nearest text is {nearest}"
    for record in trained.unplaced:
        first = next(iter(record.values.values()))
        yield f"no sampled page shows the example {quoted(first)}"


def sample_line(trained: Trained) -> str:
    pages, read = len(trained.items), counted(trained.pages_read, "page")
    if trained.wrapper.records:
        records = counted(sum(map(len, trained.items.values())), "record")
        if trained.linked:
            return f"{records} on {counted(pages, 'result page')}, each with its own page"
        return f"{records} on {counted(pages, 'result page')}, of {read} read"
    matched = f", {trained.pages_matched} about known records" if trained.pages_matched else ""
    return f"{counted(pages, 'detail page')} of {read} read{matched}"


def printable(text: str) -> str:
    """A page's text must not steer the terminal."""
    return _CONTROL.sub(" ", text)
