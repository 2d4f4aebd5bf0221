"""What the user is taken to give, and so which sites are trained together, from which seeds."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite
from redundancy_spiders.learning.evaluation.truth import TrueRecord
from redundancy_spiders.tables.domains.loading import built_in_domains, load_domain
from redundancy_spiders.tables.headers import write_header
from redundancy_spiders.tables.model import ColumnHeader, Row
from redundancy_spiders.tables.reading import read_table
from redundancy_spiders.values.spelling import name_key

NEW_DOMAIN = "things"
"""A name under which no built-in knowledge helps."""
PAGE = "_page"

EXAMPLES = 3
IDENTIFIERS = 10
# Serafini (2015), Table 4.3.
PAPER_PAGES = 20
PAPER_SEEDS = 50


@dataclass(frozen=True, eq=False)
class Trial:
    """One call of `scrapy train`. The pages that it gives away are gone from its sites' truth."""

    domain: str
    sites: Sequence[LabelledSite]
    seeds: Path | Sequence[Row] | None = None
    """A file, or rows. A row may name its page, in the trial's one site, under `PAGE`."""
    training_pages: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each site, the only pages that training may read. By default it may read any."""
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each site, the labels that AERD is given."""
    discovers: bool = False
    """The methods name the attributes themselves."""
    is_whole: bool = False
    """The labels have every column, so a surplus one counts against the table."""
    columns: str = ""
    """The names of the wanted columns, as `--columns` takes them."""

    @property
    def is_blind(self) -> bool:
        return self.discovers and not self.seeds


def plan(given: str, sites: Sequence[LabelledSite]) -> list[Trial]:
    """The trials for one kind of input, on the sites that suit it."""
    suited = sorted((site for site in sites if suits(site, given)), key=lambda site: site.domain)
    if not suited:
        others = [other for other in GIVENS if any(suits(site, other) for site in sites)]
        raise UserError(
            f"No site here suits --given {given}. Try {' or '.join(others) or 'others'}."
        )
    domains = (list(group) for _, group in groupby(suited, key=lambda site: site.domain))
    return [trial for domain in domains for trial in GIVENS[given](domain)]


def suits(site: LabelledSite, given: str) -> bool:
    if site.suits is not None:
        return ("table" if given == "paper" else given) in site.suits
    if given in ("builtin", "listings") and _domain_name(site) not in built_in_domains():
        return False
    if given in ("columns", "blind"):
        return True
    needs_result_pages = given in ("listings", "rows", "sheet")
    return site.truth.lists_records == needs_result_pages


def _table(sites: list[LabelledSite]) -> Iterator[Trial]:
    """The domain's own table. Without one, each site gets the records of the others."""
    if sites[0].table:
        yield Trial(_domain_name(sites[0]), sites, sites[0].table)
        return
    if len(sites) == 1:
        raise UserError(
            f"{sites[0].domain} has no seeds.csv, and no second site to make one from. "
            "Add either, or use --given examples."
        )
    for site in sites:
        rows = _rows_of([other for other in sites if other is not site])
        yield Trial(_domain_name(site), [site], rows)


def _examples(sites: list[LabelledSite]) -> Iterator[Trial]:
    """A site's three fullest records, with their pages."""
    for site in sites:
        examples = _fullest(site.truth.records)
        rows = [{PAGE: (record.page,), **record.as_row()} for record in examples]
        yield Trial(NEW_DOMAIN, [_without(site, [record.page for record in examples])], rows)


def _rows(sites: list[LabelledSite]) -> Iterator[Trial]:
    """The three fullest records of a site's first result page, as typed: with no URL or link."""
    for site in sites:
        first_page = [r for r in site.truth.records if r.page == site.truth.records[0].page]
        examples = _fullest(first_page)
        rows = [{n: cell for n, cell in each.as_row().items() if n != "link"} for each in examples]
        yield Trial(NEW_DOMAIN, [replace(site, truth=replace(site.truth, given=examples))], rows)


def _columns(sites: list[LabelledSite]) -> Iterator[Trial]:
    """The names of the scored attributes, and which of them are lists."""
    for site in sites:
        cells = (cell for record in site.truth.records for cell in record.values.items())
        lists = {name for name, values in cells if len(values) > 1}
        names = [name for name in site.truth.attributes if name != "link"]
        headers = [write_header(ColumnHeader(name, is_list=name in lists)) for name in names]
        yield Trial(NEW_DOMAIN, [site], columns=",".join(headers))


def _blind(sites: list[LabelledSite]) -> Iterator[Trial]:
    return (Trial(NEW_DOMAIN, [site], discovers=True) for site in sites)


def _sheet(sites: list[LabelledSite]) -> Iterator[Trial]:
    return (replace(trial, is_whole=True) for trial in _blind(sites))


def _name_alone(sites: list[LabelledSite]) -> Iterator[Trial]:
    return (Trial(_domain_name(site), [site]) for site in sites)


def _identifiers(sites: list[LabelledSite]) -> Iterator[Trial]:
    """The ten names that most of the sites share."""
    key = _identifier(sites)
    shared = Counter(name for site in sites for name in sorted(_names(site.truth.records, key)))
    rows: list[Row] = [{key: (name,)} for name, _ in shared.most_common(IDENTIFIERS)]
    yield Trial(NEW_DOMAIN, sites, rows, discovers=True)


def _paper(sites: list[LabelledSite]) -> Iterator[Trial]:
    """Twenty random pages a site to train on, the others to score, and fifty shared records.

    A site with fewer than forty pages trains on half of them.
    """
    key = _identifier(sites)
    shared = Counter(
        n for site in sites for n in set(map(name_key, _names(site.truth.records, key)))
    )
    rows = read_table(sites[0].table).rows if sites[0].table else _rows_of(sites)
    row_called = {name_key(row[key][0]): row for row in reversed(rows) if key in row}
    names = sorted(row_called)
    random.Random(0).shuffle(names)
    names.sort(key=lambda name: -shared[name])
    pages = {site.name: _random_pages(site) for site in sites}
    yield Trial(
        NEW_DOMAIN,
        [_without(site, pages[site.name]) for site in sites],
        [row_called[name] for name in names[:PAPER_SEEDS]],
        training_pages=pages,
        labels=_profile_labels(_domain_name(sites[0])),
    )


GIVENS: Mapping[str, Callable[[list[LabelledSite]], Iterator[Trial]]] = {
    "table": _table,
    "examples": _examples,
    "builtin": _name_alone,
    "identifiers": _identifiers,
    "listings": _name_alone,
    "rows": _rows,
    "columns": _columns,
    "blind": _blind,
    "sheet": _sheet,
    "paper": _paper,
}


def _fullest(records: Sequence[TrueRecord]) -> list[TrueRecord]:
    return sorted(records, key=lambda record: -len(record.values))[:EXAMPLES]


def _domain_name(site: LabelledSite) -> str:
    """SWDE calls its domains by the singular."""
    return f"{site.domain}s" if f"{site.domain}s" in built_in_domains() else site.domain


def _profile_labels(domain: str) -> dict[str, Mapping[str, str]]:
    profiles = load_domain(domain).profiles if domain in built_in_domains() else {}
    return {site: profile.labels for site, profile in profiles.items()}


def _identifier(sites: Sequence[LabelledSite]) -> str:
    """The attribute that names the entities.

    It is the built-in domain's or the table's first where there is one, else the most distinct.
    """
    site = sites[0]
    preferred = []
    if (domain := _domain_name(site)) in built_in_domains():
        preferred += [a.name for a in load_domain(domain).attributes.values() if a.identifies]
    if site.table:
        preferred += read_table(site.table).names
    records = [record for site in sites for record in site.truth.records]
    attributes = sites[0].truth.attributes
    return next(
        (name for name in preferred if name in attributes),
        max(attributes, key=lambda name: _naming_power(records, name)),
    )


def _naming_power(records: Sequence[TrueRecord], attribute: str) -> int:
    """How many different worded values an attribute has, counting one a record."""
    firsts = {record.values[attribute][0][0] for record in records if attribute in record.values}
    return sum(2 * sum(map(str.isalpha, value)) > len(value) for value in firsts)


def _names(records: Sequence[TrueRecord], key: str) -> set[str]:
    return {spellings[0] for record in records for spellings in record.values.get(key, ())}


def _rows_of(sites: Sequence[LabelledSite]) -> list[Row]:
    """The sites' records, one for each name, with the name in the first column."""
    key = _identifier(sites)
    rows = (record.as_row() for site in sites for record in site.truth.records)
    return list({row[key]: {key: row[key], **row} for row in rows if key in row}.values())


def _random_pages(site: LabelledSite) -> list[str]:
    pages = sorted({record.page for record in site.truth.records})
    return random.Random(site.name).sample(pages, min(PAPER_PAGES, len(pages) // 2))


def _without(site: LabelledSite, pages: Sequence[str]) -> LabelledSite:
    records = [record for record in site.truth.records if record.page not in pages]
    return replace(site, truth=replace(site.truth, records=records))
