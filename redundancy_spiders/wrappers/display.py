"""A wrapper as a notebook shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from textwrap import shorten

_ROWS = 5
_WIDEST_CELL = 80


def html_table(
    caption: str, notes: Mapping[str, str], records: Sequence[Mapping[str, str | tuple[str, ...]]]
) -> str:
    """The first records, under each column's name and its note."""

    def row(tag: str, cells: Iterable[str | tuple[str, ...]]) -> str:
        texts = (cell if isinstance(cell, str) else " | ".join(cell) for cell in cells)
        short = (
            text if len(text) <= _WIDEST_CELL else shorten(text, _WIDEST_CELL, placeholder="…")
            for text in texts
        )
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in short)}</tr>"

    head = row("th", notes) + row("td", notes.values())
    body = "".join(row("td", (each.get(name, "") for name in notes)) for each in records[:_ROWS])
    parts = f"<caption>{escape(caption)}</caption><thead>{head}</thead><tbody>{body}</tbody>"
    return f"<table>{parts}</table>"
