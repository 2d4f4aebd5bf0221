"""Made-up labelled sites, in the corpus's layout, for fitting the ranker beside real ones.

Each site draws its template from independent choices: a language, a way of naming classes, a
layout for each block of facts, and the decoys that real sites put around their records.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from benchmarks.generated.answers import answer
from benchmarks.generated.cards import Truth, card_pages
from benchmarks.generated.details import detail_pages
from benchmarks.generated.results import result_pages
from benchmarks.generated.template import SUBJECTS, Record, Template


def write_sites(folder: Path, count: int = 60, seed: int = 0) -> None:
    """Write `count` sites, every second one of result pages. A seed always gives the same files."""
    subjects = list(SUBJECTS)
    for number in range(count):
        subject, lists_records = subjects[number // 2 % len(subjects)], number % 2 == 1
        name = f"site-{seed}-{number:03}" + "-results" * lists_records
        site = Template(subject, name)
        _write_site(folder / f"generated-{subject}" / name, site, lists_records)


def write_cards(folder: Path, count: int) -> None:
    """Write `count` lists of cards, whose labels have every column."""
    subjects = list(SUBJECTS)
    for number in range(count):
        subject, name = subjects[number % len(subjects)], f"cards-{number:03}-results"
        _write_pages(folder / f"generated-{subject}" / name, card_pages(Template(subject, name)))


def write_ledgers(folder: Path, count: int) -> None:
    """Write `count` sites of detail pages that each hold a long table."""
    subjects = list(SUBJECTS)
    for number in range(count):
        subject, name = subjects[number % len(subjects)], f"ledger-{number:03}"
        site = Template(subject, name)
        pages = ((html, [site.truth(*own)]) for html, own in detail_pages(site, has_ledger=True))
        _write_pages(folder / f"generated-{subject}" / name, pages)


def write_apis(folder: Path, count: int) -> None:
    """Beside each of the first sites in a folder, write one that gives its records as JSON."""
    for site in sorted(folder.glob("*/site-*"), key=lambda site: site.name)[:count]:
        api = shutil.copytree(site, site.with_name(site.name.replace("site", "api")))
        lines = list(map(json.loads, (site / "truth.jsonl").read_text("utf-8").splitlines()))
        for page in (api / "pages").iterdir():
            records = [line["values"] for line in lines if line["page"] == page.name]
            page.write_text(answer(api.name, records, api.name.endswith("-results")), "utf-8")


def _write_site(folder: Path, site: Template, lists_records: bool) -> None:
    def truth(record: Record) -> Truth:
        return site.truth(record) | ({"link": [site.link(record)]} if lists_records else {})

    pages = result_pages(site) if lists_records else detail_pages(site)
    _write_pages(folder, ((html, list(map(truth, records))) for html, records in pages))
    (folder / "absent.txt").write_text("\n".join(site.absent) + "\n", encoding="utf-8")


def _write_pages(folder: Path, pages: Iterable[tuple[str, list[Truth]]]) -> None:
    shutil.rmtree(folder / "pages", ignore_errors=True)
    (folder / "pages").mkdir(parents=True)
    lines = []
    for number, (html, truths) in enumerate(pages):
        page = f"{number:04}.html"
        (folder / "pages" / page).write_text(html, encoding="utf-8")
        lines += [json.dumps({"page": page, "values": each}, ensure_ascii=False) for each in truths]
    (folder / "truth.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
