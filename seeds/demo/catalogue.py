"""A site with a page for each film or project, a paged index, and a few other pages."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seeds.demo.server import Html, Visit
from seeds.demo.templating import render

Entry = dict[str, Any]

PAGE_SIZE = 12
LIST_COLUMNS = frozenset(
    "director genre cast category development_status environment intended_audience license "
    "platform programming_language".split()
)


def read_entries(file_name: str) -> list[Entry]:
    with Path(__file__).with_name(file_name).open(encoding="utf-8", newline="") as file:
        return [_entry(number, row) for number, row in enumerate(csv.DictReader(file), start=101)]


def _entry(number: int, row: dict[str, str]) -> Entry:
    name = row.get("title") or row["name"]
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    lists = {key: row[key].split("|") if row[key] else [] for key in LIST_COLUMNS & row.keys()}
    slug = re.sub(r"\W+", "-", ascii_name.lower())
    return {**row, **lists, "id": number, "name": name, "slug": slug}


@dataclass(frozen=True)
class Catalogue:
    name: str
    entries: Sequence[Entry]
    link: str
    """The address of an entry's page, as a format string over the entry."""
    charset: str = "utf-8"

    def __call__(self, visit: Visit) -> Html | None:
        entries = [{**entry, "link": self.link.format_map(entry)} for entry in self.entries]
        query = "&".join(f"{name}={value}" for name, value in visit.fields.items())
        address = f"{visit.path}?{query}" if query else visit.path

        pages: dict[str, tuple[str, dict[str, object]]] = {
            "/login": ("login", {}),
            "/about": ("about", {}),
            "/admin/": ("about", {}),
        }
        starts = range(0, len(entries), PAGE_SIZE)
        index_links = ["/", *(f"/browse?page={n}" for n in range(2, len(starts) + 1))]
        for link, start in zip(index_links, starts, strict=True):
            listed = entries[start : start + PAGE_SIZE]
            pages[link] = ("index", {"entries": listed, "index_links": index_links})
        for position, entry in enumerate(entries):
            others = [entries[(position + step) % len(entries)] for step in (5, 11, 17)]
            pages[entry["link"]] = ("detail", {"entry": entry, "others": others})

        if address not in pages:
            return None
        template, context = pages[address]
        return Html(render(self.name, template, **context), self.charset)
