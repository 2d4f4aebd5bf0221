"""A scraper's table and corrections as plain data, for `--json` and for other programs."""

from __future__ import annotations

from dataclasses import asdict

from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.correcting import Corrected
from redundancy_spiders.scraper.report.findings import objections
from redundancy_spiders.wrappers.identity import key_of


def table_as_json(scraper: Scraper, rows: int) -> dict[str, object]:
    """With so many of the sample's rows."""
    return {
        "wrapper": scraper.path and str(scraper.path),
        "columns": list(map(asdict, scraper.columns)),
        "left_out": list(map(asdict, scraper.left_out)),
        "lists": list(map(asdict, scraper.lists)),
        "key": key_of(scraper.wrapper),
        "rows": scraper.rows[:rows],
        "sampled_rows": len(scraper.rows),
        "stated_total": scraper.stated_total,
        "doubts": [*scraper.doubts, *objections(scraper.trained)],
    }


def correction_as_json(done: Corrected) -> dict[str, object]:
    changed = {name: each for name, each in done.changes.by_attribute.items() if each}
    fields = done.fixed.wrapper.attributes
    doubts = [f"{n} is doubtful." for n in done.names if n in fields and fields[n].is_doubtful]
    doubts += [f"The sample no longer shows an example on {a.url}." for a in done.fixed.unchecked]
    if not done.is_tried:
        doubts.append("No other page of the site was at hand to try the rules on.")
    return {
        "sampled_rows": done.changes.records,
        "changes": {
            name: [change._asdict() for change in changed.get(name, ())]
            for name in (*done.names, *changed)
        },
        "doubts": doubts,
    }
