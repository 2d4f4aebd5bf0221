"""What there is to say about each learned attribute, whichever way it is shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from redundancy_spiders.training.trainer import Trained
from redundancy_spiders.wrappers.model import Field

_VALUES_SHOWN = 3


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
        values = [spelled(item[name]) for item in items if item[name] is not None]
        yield Finding(
            name, field, len(values), len(items), [*dict.fromkeys(values)][:_VALUES_SHOWN]
        )


def spelled(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(map(str, value))
    return "" if value is None else str(value)


def sample_line(trained: Trained) -> str:
    pages, read = len(trained.items), counted(trained.pages_read, "page")
    if trained.wrapper.records:
        records = counted(sum(map(len, trained.items.values())), "record")
        return f"{records} on {counted(pages, 'result page')}, of {read} read"
    matched = f"{trained.pages_matched} about known records"
    return f"{counted(pages, 'detail page')} of {read} read, {matched}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, width: int = 40) -> str:
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"
