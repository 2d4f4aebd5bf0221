"""What `scrapy table` and `scrapy columns` show of a table."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from redundancy_spiders.learning.sampling.sampler import Kind
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.sites import title_of
from redundancy_spiders.program import command_line
from redundancy_spiders.scraper.columns import Column, OtherList
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.report.findings import objections, printable
from redundancy_spiders.scraper.report.terminal import say
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wording import as_text, counted, shortened
from redundancy_spiders.wrappers.identity import key_of

ROWS = 8

_WIDEST_CELL = 32
_GAP = 2
_WIDTH_OF_A_LOG = 120
_NAMED = 3


def print_table(
    scraper: Scraper, trained: Trained, most_rows: int, in_view: Collection[str] = ()
) -> None:
    """The first rows in as many columns as fit, and then what the user should check.

    The columns `in_view` get their room before the others do.
    """
    wrapper, console, rows = scraper.wrapper, _console(), scraper.rows[:most_rows]
    cells = {name: [_cell(row[name]) for row in rows] for name in wrapper.attributes}
    by_need = dict(sorted(cells.items(), key=lambda pair: pair[0] not in in_view))
    shown = list(filter(set(_fitting(by_need, console.width)).__contains__, cells))
    table = _table()
    for name in shown:
        is_number = all(isinstance(row[name], int | float | None) for row in rows)
        table.add_column(
            Text(printable(name)), justify="right" if is_number else "left", no_wrap=True
        )
    for row in zip(*(cells[name] for name in shown), strict=True):
        table.add_row(*map(Text, row))
    origin = f"a sample of {counted(len(scraper.rows), 'row')}"
    origin = origin if trained.items else "the rows that the wrapper kept"
    say((title_of(wrapper), "bold"), f": {counted(len(cells), 'column')}, from {origin}")
    console.print("", table, "")
    if total := scraper.stated_total:
        here = len(trained.items.get(scraper.pages[0], ()))
        say(f"The first page has {here:,} of {counted(total, 'row')} that the site states.")
    if rest := [name for name in cells if name not in shown]:
        say(f"More columns than fit here: {', '.join(rest)}")
    if doubtful := wrapper.doubtful:
        say(("Doubtful", "bold yellow"), f", so check them: {', '.join(doubtful)}")
        if len(doubtful) < len(cells):
            say(
                "  To drop them: ",
                (command_line("columns", scraper.path, "--drop", ",".join(doubtful)), "cyan"),
            )
    for name, reason in wrapper.missing.items():
        say(("Not found", "bold yellow"), f": {name} ({reason})")
    if wrapper.missing and trained.items:
        words = [str(scraper.path), next(iter(trained.items)).url, f"{min(wrapper.missing)}=VALUE"]
        say("  To point one out: ", (command_line("fix", *words), "cyan"))
    for line in (*objections(trained), *scraper.table_doubts):
        say(("Check", "bold yellow"), f": {line}")


def print_columns(scraper: Scraper) -> None:
    """Every column that the table has or could have, one to a line."""
    console, left_out = _console(), scraper.left_out
    say((title_of(scraper.wrapper), "bold"), f": {counted(len(scraper.columns), 'column')}")
    console.print("", _listed(scraper.columns), "")
    if left_out:
        say(("Left out", "bold"))
        console.print("", _listed(left_out), "")
    say(f"From crawl to crawl, a row is recognised by its {', '.join(key_of(scraper.wrapper))}.")
    for doubt in scraper.doubts:
        say(("Check", "bold yellow"), f": {doubt}")
    if left_out:
        say(
            "To take one: ",
            (command_line("columns", scraper.path, "--add", _addition(left_out[0])), "cyan"),
        )
    names = ",".join(scraper.wrapper.attributes)
    say(
        "To choose and order them: ",
        (command_line("columns", scraper.path, "--keep", names), "cyan"),
    )


def print_best_left_out(scraper: Scraper, path: Path) -> None:
    """The user has seen those that they dropped."""
    unseen = [each for each in scraper.left_out if not each.is_dropped and each.values]
    kept = scraper.columns
    news = [each for each in unseen if not any(_restates(each, other) for other in kept)]
    for column in news[:_NAMED]:
        say("Left out: ", (column.name, "bold"), f" ({_glimpse(column.values)}). To take it:")
        say("  ", (command_line("columns", path, "--add", _addition(column)), "cyan"))
    say("To see all columns, and to drop, rename or order them:")
    say("  ", (command_line("columns", path), "cyan"))


def _restates(column: Column, kept: Column) -> bool:
    """As `5 doors` does beside a column of numbers."""
    keys = ([phrase_key(as_text(value)) for value in each.values] for each in (kept, column))
    is_numeric = kept.type == "number" and len(kept.values) > 1
    return is_numeric and all(a in b for a, b in zip(*keys, strict=False))


def print_other_lists(commands: Mapping[OtherList, str]) -> None:
    """`commands` has the command that takes each list."""
    for each in list(commands)[:_NAMED]:
        what = f"{counted(each.records, 'record')} ({_glimpse(each.values[:2])})"
        say(f"Also listed: {what}. For that table:")
        say("  ", (commands[each], "cyan"))


def print_other_kinds(commands: Mapping[Kind, str]) -> None:
    """`commands` has the command that takes each kind."""
    for kind in list(commands)[:_NAMED]:
        title = shortened(" ".join((kind.example.root.findtext(".//title") or "").split()))
        what = counted(kind.pages, "list" if kind.is_list else "page")
        what = f"about {what}" if kind.pages > 1 else what
        like = f' like "{title}"' if title else ""
        say(f"Also seen: {what}{like}. For that table:")
        say("  ", (commands[kind], "cyan"))


def _console() -> Console:
    console = Console()
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_OF_A_LOG)
    return console


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))


def _listed(columns: Sequence[Column]) -> Table:
    table = _table()
    for heading in ("id", "name", "type", "confidence"):
        table.add_column(heading, no_wrap=True)
    table.add_column("values")
    for each in columns:
        chance = "" if each.confidence is None else f"{each.confidence:.2f}"
        chance = "dropped" if each.is_dropped else chance
        cells = each.id, printable(each.name), each.type, chance, _glimpse(each.values)
        table.add_row(*map(Text, cells))
    return table


def _addition(column: Column) -> str:
    return f"{column.id}={column.name}"


def _glimpse(values: Sequence[object]) -> str:
    return "; ".join(map(_cell, values))


def _cell(value: object) -> str:
    return shortened(printable(as_text(value)), _WIDEST_CELL)


def _fitting(cells: Mapping[str, Sequence[str]], room: int) -> Iterator[str]:
    """The first column, and those after it until the room is used up."""
    for position, (name, texts) in enumerate(cells.items()):
        room -= max(Text(text).cell_len for text in [name, *texts]) + _GAP
        if position and room < 0:
            return
        yield name
