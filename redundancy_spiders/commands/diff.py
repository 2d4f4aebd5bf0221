"""`scrapy diff`: the rows that were added, removed or changed between two feeds."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from redundancy_spiders.crawling.command import JSON_NEEDS_OUTPUT, BaseCommand
from redundancy_spiders.feeds.writing import Outputs

if TYPE_CHECKING:
    from redundancy_spiders.tables.comparing.diffing import Diff


class Command(BaseCommand):
    has_json = True

    def syntax(self) -> str:
        return "OLD NEW [--key NAMES] [-O FILE]"

    def short_desc(self) -> str:
        return "Show what was added, removed or changed between two feeds"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        Outputs.add_option(parser, "the rows that differ")
        parser.add_argument(
            "--key",
            default="",
            metavar="NAMES",
            help="the columns that identify a row, with commas between (default: worked out)",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.tables.comparing.diffing import diff

        if len(args) != 2:
            raise UsageError(f"Give two feeds: diff {self.syntax()}", print_help=False)
        outputs = Outputs(opts.outputs, self.settings, args)
        if opts.json and any(output.startswith("-") for output in opts.outputs):
            raise UsageError(JSON_NEEDS_OUTPUT, print_help=False)
        key = [name for name in opts.key.split(",") if name.strip()]
        with diff(Path(args[0]), Path(args[1]), key) as found:
            outputs.write(found.rows, found.groups)
            outputs.report(_summary(found))
            if opts.json:
                rows = {} if opts.outputs else {"rows": list(found.rows())}
                self.result |= _as_json(found) | rows


def _counts(found: Diff) -> dict[str, int]:
    counts = {kind: found.counts[kind] for kind in ("added", "removed", "changed")}
    return counts | {"unchanged": found.new.length - counts["added"] - counts["changed"]}


def _as_json(found: Diff) -> dict[str, object]:
    columns = dict(found.changed_attributes.most_common())
    return {**_counts(found), "key": found.key, "changed_columns": columns, "doubts": found.remarks}


def _summary(found: Diff) -> list[str]:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in _counts(found).items())
    width = max(map(len, found.changed_attributes), default=0)
    return [
        f"{counts}, by {','.join(found.key)}",
        *(f"  {name:{width}}  {n:,} changed" for name, n in found.changed_attributes.most_common()),
        *found.remarks,
    ]
