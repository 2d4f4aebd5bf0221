"""What `scrapy table` shows of a table before it crawls."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from redundancy_spiders.report.findings import (
    as_text,
    counted,
    objections,
    printable,
    sample_line,
    shortened,
)
from redundancy_spiders.report.terminal import say
from redundancy_spiders.sampling.sampler import Kind
from redundancy_spiders.training.trainer import Trained
from redundancy_spiders.wrappers.engine import Item
from redundancy_spiders.wrappers.twins import Twins

ROWS = 8

_WIDEST_CELL = 32
_GAP = 2
_WIDTH_OF_A_LOG = 120
_KINDS_NAMED = 3


def first_rows(trained: Trained) -> Iterator[Item]:
    """The sample's rows as a crawl would give them, each once."""
    twins = Twins()
    for page, items in trained.items.items():
        yield from (item for item in items if not twins.is_repeat(trained.wrapper, item, page))


def print_preview(trained: Trained, rows: Sequence[Item]) -> None:
    """The rows in as many columns as fit, and then what the user should check."""
    wrapper, console = trained.wrapper, Console()
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_OF_A_LOG)
    cells = {name: [_cell(row[name]) for row in rows] for name in wrapper.attributes}
    shown = list(_fitting(cells, console.width))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in shown:
        is_number = all(isinstance(row[name], int | float | None) for row in rows)
        table.add_column(
            Text(printable(name)), justify="right" if is_number else "left", no_wrap=True
        )
    for row in zip(*(cells[name] for name in shown), strict=True):
        table.add_row(*map(Text, row))
    say((wrapper.site, "bold"), f": {counted(len(cells), 'column')} from {sample_line(trained)}")
    console.print("", table, "")
    if rest := [name for name in cells if name not in shown]:
        say(f"Further columns: {', '.join(rest)}")
    if doubtful := [name for name, field in wrapper.attributes.items() if field.is_doubtful]:
        say(("Doubtful", "bold yellow"), f", so check them: {', '.join(doubtful)}")
    for name, reason in wrapper.missing.items():
        say(("Not found", "bold yellow"), f": {name} ({reason})")
    for line in objections(trained):
        say(("Check", "bold yellow"), f": {line}")


def print_other_kinds(commands: Mapping[Kind, str]) -> None:
    """`commands` has the command that takes each kind."""
    for kind in list(commands)[:_KINDS_NAMED]:
        title = shortened(" ".join((kind.example.root.findtext(".//title") or "").split()))
        what = counted(kind.pages, "list" if kind.is_list else "page")
        what = f"about {what}" if kind.pages > 1 else what
        like = f' like "{title}"' if title else ""
        say(f"Also seen: {what}{like}. For that table:")
        say("  ", (commands[kind], "cyan"))


def _cell(value: object) -> str:
    return shortened(printable(as_text(value)), _WIDEST_CELL)


def _fitting(cells: Mapping[str, Sequence[str]], room: int) -> Iterator[str]:
    """The first column, and those after it until the room is used up."""
    for position, (name, texts) in enumerate(cells.items()):
        room -= max(Text(text).cell_len for text in [name, *texts]) + _GAP
        if position and room < 0:
            return
        yield name
