"""`scrapy diff`: the rows that were added, removed or changed between two feeds."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from redundancy_spiders.cli.base import JSON_NEEDS_OUTPUT, BaseCommand
from redundancy_spiders.cli.options import add_key_option
from redundancy_spiders.feeds.command_output import Outputs

if TYPE_CHECKING:
    from redundancy_spiders.tables.diff.diffing import Diff


class Command(BaseCommand):
    usage = "OLD NEW [--key NAMES] [-O FILE]"
    summary = "Show what was added, removed or changed between two feeds"
    argument_count = 2, 2
    has_json = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        Outputs.add_option(parser, "the rows that differ")
        add_key_option(parser, "the columns that identify a row")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.tables.diff.diffing import diff

        outputs = Outputs(opts.outputs, self.settings, args)
        if opts.json and any(output.startswith("-") for output in opts.outputs):
            raise UsageError(JSON_NEEDS_OUTPUT)
        with diff(Path(args[0]), Path(args[1]), opts.key) as found:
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
