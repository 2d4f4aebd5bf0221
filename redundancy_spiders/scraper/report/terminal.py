"""What `train`, `repair` and `extract` print. Text from pages is never read as markup."""

from __future__ import annotations

from pathlib import Path

from rich.console import Console
from rich.text import Text

from redundancy_spiders.learning.training.correcting.repair import WrapperComparison
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.sites import title_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.scraper.report.findings import (
    Finding,
    findings,
    objections,
    printable,
    sample_line,
)
from redundancy_spiders.wording import as_text, shortened
from redundancy_spiders.wrappers.engine import columns, extract_record, read_field
from redundancy_spiders.wrappers.model import Field, Wrapper


def say(*parts: str | tuple[str, str]) -> None:
    """Print one unwrapped line, so that a rule can be copied. A pair is a text and its style."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    line = Text.assemble(*((printable(text), style) for text, style in styled))
    Console(soft_wrap=True).print(line)


def print_trained(trained: Trained, path: Path) -> None:
    wrapper = trained.wrapper
    say((title_of(wrapper), "bold"), f": {sample_line(trained)}")
    width = max(map(len, [*wrapper.attributes, *wrapper.missing]))
    if wrapper.records:
        say("  records at ", (str(wrapper.records), "dim"))
    for finding in findings(trained):
        _print_finding(finding, width)
    for name, reason in wrapper.missing.items():
        say((f"  {name:{width}}", "bold"), ("  not learned: ", "yellow"), reason)
    for line in objections(trained):
        say(("  check: ", "yellow"), line)
    say(f"  Wrote {path}")
    say()


def print_comparison(old: Wrapper, repaired: Trained, comparison: WrapperComparison) -> None:
    say((title_of(old), "bold"), f": {sample_line(repaired)}")
    if comparison.alarm:
        say("  The old wrapper is broken: ", comparison.alarm)
    width = max(map(len, old.attributes))
    found = {finding.name: finding for finding in findings(repaired)}
    for name, field in old.attributes.items():
        heading = (f"  {name:{width}}", "bold")
        if name not in found:
            say(heading, ("  not repaired: ", "yellow"), repaired.wrapper.missing.get(name, ""))
        elif found[name].field.rules == field.rules:
            say(heading, "  unchanged")
            continue
        else:
            before, after = comparison.old_scores[name], comparison.new_scores[name]
            say(heading, f"  score {before:.2f} → {after:.2f}", _values(found[name]))
        for rule in field.rules:
            say(" " * (width + 4), ("old ", "red"), (str(rule), "dim"))
        for rule in found[name].field.rules if name in found else ():
            say(" " * (width + 4), ("new ", "green"), (str(rule), "dim"))


def print_extraction(wrapper: Wrapper, page: Page) -> None:
    """Each value with its rule, even on a page that the wrapper is not for."""
    nodes = wrapper.records.nodes(page) if wrapper.records else [page.root]
    width = max(map(len, columns(wrapper)))
    for number, node in enumerate(nodes, start=1):
        say((f"Record {number} of {len(nodes)}" if wrapper.records else page.url, "bold"))
        for name, value in extract_record(wrapper, page, node).items():
            field = wrapper.attributes.get(name)
            if not field and (value is None or name in ("url", "site")):
                continue
            shown = ("null", "yellow") if value is None else (as_text(value), "green")
            say((f"  {name:{width}}  ", "bold"), shown)
            if name in wrapper.followed:
                say(" " * (width + 6), ("a crawl reads it from the linked page", "dim"))
            elif field:
                say(" " * (width + 6), (_provenance(field, value, page, node), "dim"))


def _provenance(field: Field, value: object, page: Page, node: Element) -> str:
    if found := read_field(field, page, node):
        return f"rule {field.rules.index(found.rule) + 1} of {len(field.rules)}: {found.rule}"
    if field.records:
        return f"children at {field.records}"
    if field.implied and value is not None:
        return f"implied by {field.implied.by}"
    return "no rule finds a value"


def _values(finding: Finding) -> tuple[str, str]:
    return f"  {'; '.join(map(shortened, finding.values))}", "green"


def _print_finding(finding: Finding, width: int) -> None:
    field = finding.field
    confidence = "" if field.confidence is None else f"  confidence {field.confidence:.2f}"
    say(
        (f"  {finding.name:{width}}", "bold"),
        f"  {finding.filled:>{len(str(finding.total))}}/{finding.total}{confidence}",
        ("  doubtful" if field.is_doubtful else "", "bold yellow"),
        ("  pinned" if field.is_pinned else "", "cyan"),
        _values(finding),
    )
    for number, rule in enumerate(field.rules):
        say(" " * (width + 4), ("else " if number else "", "italic"), (str(rule), "dim"))
    if field.records:
        say(" " * (width + 4), "children at ", (str(field.records), "dim"))
    for name, child in field.fields.items():
        say(" " * (width + 4), f"{name}: ", (" else ".join(map(str, child.rules)), "dim"))
    if field.implied:
        say(" " * (width + 4), (f"implied by {field.implied.by} where it is not shown", "dim"))
