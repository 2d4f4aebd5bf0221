"""`scrapy merge`: the feeds of several sites in, one row per entity out."""

from __future__ import annotations

import argparse
import gc
from collections import Counter
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from redundancy_spiders.cli.base import BaseCommand
from redundancy_spiders.cli.options import add_key_option
from redundancy_spiders.feeds.command_output import Outputs

if TYPE_CHECKING:
    from redundancy_spiders.tables.merge.merging import Merged


class Command(BaseCommand):
    usage = "FEED... [--key title,year] -O FILE"
    summary = "Merge the feeds of several sites into one row per entity"
    argument_count = 1, inf

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        Outputs.add_option(parser, "the table")
        add_key_option(parser, "the attributes that identify an entity")
        parser.add_argument(
            "--explain",
            action="store_true",
            help="add columns that show which sites gave each value, and where they disagreed",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.tables.domains.loading import likeliest_attributes
        from redundancy_spiders.tables.merge.mentions import read_feeds
        from redundancy_spiders.tables.merge.merging import merge

        if not opts.outputs:
            raise self.misused()
        outputs = Outputs(opts.outputs, self.settings, args)
        gc.disable()  # Millions of objects are made and none is freed, so collecting is in vain.
        feeds = read_feeds([Path(argument) for argument in args])
        known = likeliest_attributes({name for feed in feeds for name in feed.table.names})
        merged = merge(feeds, opts.key, known)
        groups = {name: list(shape.fields) for name, shape in merged.groups.items()}
        outputs.write(lambda: merged.rows(opts.explain), groups)
        outputs.report(_summary(merged))


def _summary(merged: Merged) -> list[str]:
    records: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    shared = 0
    for mentions in merged.entities:
        sites = [mention.site for mention in mentions]
        records.update(sites)
        if len(set(sites)) > 1:
            joined.update(sites)
            shared += 1
    origin = "" if merged.key.is_given else " (inferred; --key overrides it)"
    lines = [
        f"Key: {merged.key}{origin}",
        f"{records.total():,} records gave {len(merged.entities):,} rows, "
        f"{shared:,} of them from several sites",
    ]
    width = max(map(len, records))
    for site, count in records.items():
        trust = merged.trust.overall.get(site)
        agreement = "" if trust is None else f", {trust:.0%} in agreement with the others"
        lines.append(f"  {site:{width}}  {count:7,} records, {joined[site]:,} joined{agreement}")
    if len(records) > 1 and not shared:
        lines.append("No row was joined. Check that the feeds have the key's columns in common.")
    return lines
