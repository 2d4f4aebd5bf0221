"""The table that ends a run. It is plain text, since it is mostly read in cron's mail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from redundancy_spiders.program import with_program
from redundancy_spiders.scraper.running.entries import OPTIONS_SUFFIX
from redundancy_spiders.scraper.running.refreshing import Result

_HEADER = ("scraper", "rows", "last time", "added", "changed", "removed", "trouble")


def summary(results: Sequence[Result]) -> Iterator[str]:
    lines = [_HEADER, *map(_cells, results)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for name, *counts, trouble in lines:
        numbers = (text.rjust(width) for text, width in zip(counts, widths[1:-1], strict=True))
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *numbers, trouble]).rstrip()
    if any(option in (each.error or "") for each in results for option in (" -a ", " -s ")):
        yield f"One scraper's -a and -s go in NAME{OPTIONS_SUFFIX}, beside its wrapper."


def _cells(result: Result) -> tuple[str, ...]:
    counts = result.rows, result.previous_rows, result.added, result.changed, result.removed
    trouble = [*([f"Failed: {result.error}"] if result.error else []), *result.notes]
    numbers = ("-" if count is None else f"{count:,}" for count in counts)
    return result.name, *numbers, with_program(" ".join(" ".join(trouble).splitlines()))
