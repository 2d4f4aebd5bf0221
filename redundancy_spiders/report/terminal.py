"""What `train`, `repair` and `extract` print. Text from pages is never read as markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn
from rich.text import Text

from redundancy_spiders.report.findings import Finding, counted, findings, sample_line
from redundancy_spiders.training.sites import Site
from redundancy_spiders.training.trainer import Trained

_LONGEST_VALUE = 40
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_AGES = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class Bars:
    """A progress bar for each site."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._tasks: dict[Site, TaskID] = {}

    def show(self, site: Site, done: int, total: int) -> None:
        if site not in self._tasks:
            self._tasks[site] = self._progress.add_task(site.name)
        self._progress.update(self._tasks[site], completed=done, total=total)


@contextmanager
def progress_bars() -> Iterator[Bars]:
    console = Console(stderr=True)
    name = TextColumn("Sampling {task.description}", markup=False)
    columns = (name, BarColumn(), MofNCompleteColumn(), "pages")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bars:
        yield Bars(bars)


def say(*parts: str | tuple[str, str]) -> None:
    """Print one unwrapped line, so that a rule can be copied. A pair is a text and its style."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    line = Text.assemble(*((_CONTROL.sub(" ", text), style) for text, style in styled))
    Console(soft_wrap=True).print(line)


def print_trained(trained: Trained, path: Path) -> None:
    wrapper = trained.wrapper
    say((wrapper.site, "bold"), f": {sample_line(trained)}")
    width = max(map(len, [*wrapper.attributes, *wrapper.missing]))
    if wrapper.records:
        say("  records at ", (wrapper.records.xpath, "dim"))
    for finding in findings(trained):
        _print_finding(finding, width)
    for name, reason in wrapper.missing.items():
        say((f"  {name:{width}}", "bold"), ("  not learned: ", "yellow"), reason)
    say(f"  Wrote {path}")
    say()


def print_cache_age(site: Site, seconds: float) -> None:
    unit, size = next((age for age in _AGES if seconds >= age[1]), _AGES[-1])
    age = counted(max(int(seconds // size), 0), unit)
    say(f"{site.name}: using the cached sample, {age} old. --fresh fetches it again.")


def shortened(text: str, width: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"


def _print_finding(finding: Finding, width: int) -> None:
    field = finding.field
    confidence = "" if field.confidence is None else f"  confidence {field.confidence:.2f}"
    say(
        (f"  {finding.name:{width}}", "bold"),
        f"  {finding.filled:>{len(str(finding.total))}}/{finding.total}{confidence}",
        ("  doubtful" if field.is_doubtful else "", "bold yellow"),
        ("  pinned" if any(rule.pinned for rule in field.rules) else "", "cyan"),
        (f"  {'; '.join(map(shortened, finding.values))}", "green"),
    )
    for number, rule in enumerate(field.rules):
        say(" " * (width + 4), ("else " if number else "", "italic"), (str(rule), "dim"))
    if field.implied:
        say(" " * (width + 4), (f"implied by {field.implied.by} where it is not shown", "dim"))
