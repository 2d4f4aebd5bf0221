"""Keeping what feeds have taught, in a domain's folder of the user's own."""

import csv
import io
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import write_atomically
from redundancy_spiders.tables.cells import cell_text, guard
from redundancy_spiders.tables.domains.folder import (
    RECORDS,
    VALUES,
    declared_attributes,
    is_domain_folder,
    value_lists,
)
from redundancy_spiders.tables.domains.loading import domain_folder, load_domain
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.domains.seeds import attribute_name
from redundancy_spiders.tables.headers import column_name, write_header
from redundancy_spiders.tables.model import Cell, ColumnHeader, Table
from redundancy_spiders.tables.reading import read_bytes, read_table, to_text
from redundancy_spiders.values.spelling import fold

Values = Mapping[str, Cell]

_PARTS_NAMESAKES = ("year", "date", "isbn")


class Growth(NamedTuple):
    records: Sequence[Values]
    values: Mapping[str, Sequence[str]]


def grow(name_or_folder: str, feeds: Sequence[Path], out: Path) -> Growth:
    """Adds what is new in the feeds to `out`, which starts as a copy of the domain.

    The feeds are loaded as seeds. Of those, what the folder lacks and will still be true later is
    written: records without their prices, and the texts that are in no record.
    """
    origin = domain_folder(name_or_folder)
    _check_destination(out, origin)
    is_started = is_domain_folder(out)
    domain = load_domain(str(out.resolve()) if is_started else name_or_folder, feeds)
    growth = _find_growth(domain)
    try:
        if origin and not is_started:
            _copy(origin, out)
        _add_records(out, domain, growth.records)
        for name, values in growth.values.items():
            _add_values(out / VALUES, domain, name, values)
    except OSError as error:
        raise UserError(f"Cannot write {out}: {error.strerror}. Choose another --out.") from error
    return growth


def _check_destination(out: Path, origin: Path | None) -> None:
    if out.resolve().is_relative_to(Path(str(files("redundancy_spiders"))).resolve()):
        raise UserError(f"{out} is inside the package, which an upgrade replaces. Choose another.")
    if is_domain_folder(out):
        if origin and not declared_attributes(origin).keys() <= declared_attributes(out).keys():
            raise UserError(f"{out} holds another domain than {origin.name}. Choose another --out.")
    elif out.is_file() or any(out.glob("*")):
        raise UserError(f"{out} exists and is no domain's folder. Choose another --out.")


def _find_growth(domain: Domain) -> Growth:
    """Entities with a name become records. Of others, such as offers, only the lasting part."""
    attributes = domain.attributes.values()
    naming = [attribute.name for attribute in attributes if attribute.identifies]
    lasting = [a.name for a in attributes if a.type != "money"]
    if not naming:
        lasting = [name for a in attributes if a.implied_by for name in (a.name, a.implied_by)]
    parting = [a.name for a in attributes if a.type in _PARTS_NAMESAKES and a.name in lasting]
    required = naming[:1] or lasting

    known: defaultdict[tuple[str, ...], list[Values]] = defaultdict(list)
    records: list[Values] = []
    for record in sorted(domain.records, key=lambda record: record.from_seeds):
        if required and all(name in record.values for name in required):
            namesakes = known[tuple(fold(record.values[name][0]) for name in required)]
            if all(_differ(record.values, other, parting) for other in namesakes):
                namesakes.append(record.values)
                if record.from_seeds:
                    records.append({n: record.values[n] for n in lasting if n in record.values})

    # Text that is in no record still helps to recognise a value on a page.
    kept = [*(record.values for record in domain.records if not record.from_seeds), *records]
    given = [record.values for record in domain.records if record.from_seeds]
    values = {a.name: _new_values(a, kept, given) for a in attributes if a.type == "text"}
    return Growth(records, {name: new for name, new in values.items() if new})


def _differ(one: Values, other: Values, names: Iterable[str]) -> bool:
    return any(name in one and name in other and one[name] != other[name] for name in names)


def _new_values(attribute: Attribute, kept: list[Values], given: list[Values]) -> list[str]:
    recorded = (value for values in kept for value in values.get(attribute.name, ()))
    known = set(map(fold, [*attribute.values, *recorded]))
    new: dict[str, str] = {}
    for values in given:
        for value in values.get(attribute.name, ()):
            new.setdefault(fold(value), value)
    return [value for folded, value in new.items() if folded not in known]


def _copy(origin: Path, out: Path) -> None:
    """Without the modes, since an installed package may be read-only."""
    for path in [*origin.glob("*.toml"), *origin.glob(RECORDS), *value_lists(origin / VALUES)]:
        copy = out / path.relative_to(origin)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _add_records(folder: Path, domain: Domain, records: Sequence[Values]) -> None:
    if not records:
        return
    path = folder / RECORDS
    table = read_table(path, with_groups=False) if path.exists() else Table((), [])
    columns = {attribute_name(domain, column.name): column for column in table.columns}
    declared = declared_attributes(folder)
    for name, attribute in domain.attributes.items():
        if name not in columns and any(name in record for record in records):
            plain = name in declared or attribute.type == "text"
            is_list = attribute.is_list and name not in declared
            columns[name] = ColumnHeader(name, None if plain else attribute.type, is_list)
    old = ([row.get(column.name) for column in columns.values()] for row in table.rows)
    new = ([record.get(name) for name in columns] for record in records)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(write_header, columns.values()))
    writer.writerows([guard(cell_text(cell)) for cell in row] for row in (*old, *new))
    write_atomically(path, text.getvalue())


def _add_values(folder: Path, domain: Domain, name: str, values: Sequence[str]) -> None:
    lists = {attribute_name(domain, column_name(path.stem)): path for path in value_lists(folder)}
    old = to_text(read_bytes(lists[name])).splitlines() if name in lists else []
    text = "".join(f"{value}\n" for value in (*old, *values))
    write_atomically(lists.get(name, folder / f"{column_name(name)}.txt"), text)
