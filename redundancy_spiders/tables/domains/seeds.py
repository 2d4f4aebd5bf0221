"""Adding a table's columns and rows to a domain."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.tables.domains.respelling import respeller
from redundancy_spiders.tables.headers import is_naming, read_header, refuse_repeated_headers
from redundancy_spiders.tables.model import (
    FILLED,
    ColumnHeader,
    Group,
    Row,
    Table,
    TableError,
    is_attribute,
)
from redundancy_spiders.values.shares import is_majority
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import PAIRS

_LONGEST_NAME = 120  # Characters, on average. A longer text describes rather than names.


def with_table(domain: Domain, table: Table, from_seeds: bool) -> Domain:
    """The domain with a table's attributes and records. A user's records come first.

    A column joins the attribute that it names, in any spelling, or else becomes a new one. Its
    values are respelled so that each can be read alone, without the rest of its column.
    """
    table = _with_named_children_as_lists(domain, table)
    names = {name: attribute_name(domain, name) for name in table.names if is_attribute(name)}
    attributes = dict(domain.attributes)
    for column in table.columns:
        if name := names.get(column.name):
            known = attributes.get(name) or new_attribute(domain, name, table.holds_lists(column))
            if known.fields and table.values(column.name):
                raise TableError(f"{name} is a group in other seeds. Write it alike in all.")
            attributes[name] = _as_declared(known, column)
    values = _values(table, {column: attributes[name] for column, name in names.items()})
    stand_ins = _stand_ins(domain, list(names.values()))
    for record in values:
        record |= {name: record[other] for name, other in stand_ins.items() if other in record}

    groups: list[dict[str, tuple[Row, ...]]] = [{} for _ in table.rows]
    for column_name, group in table.groups.items():
        name = attribute_name(domain, column_name)
        attributes[name] = _group_attribute(domain, name, group)
        for own, children in zip(groups, _children(group, attributes[name]), strict=True):
            if children:
                own[name] = children

    records = [
        Record(record, row["url"][0] if "url" in row else None, from_seeds, own)
        for record, own, row in zip(values, groups, table.rows, strict=True)
        if record or own or "url" in row
    ]
    earlier: Iterable[Record] = domain.records
    if table.groups:
        earlier = (_without_values_of_groups(record, attributes) for record in earlier)
    merged = sorted([*earlier, *records], key=lambda record: not record.from_seeds)
    return replace(domain, attributes=attributes, records=tuple(merged))


def with_columns(domain: Domain, header: str) -> Domain:
    """The domain with these attributes first, and of its others only those that seeds fill."""
    names = [name for name in re.split("[,;]", header) if name.strip()]
    try:
        refuse_repeated_headers(names)
        columns = tuple({column.name: column for column in map(read_header, names)}.values())
        wider = with_table(domain, Table(columns, []), from_seeds=True)
    except TableError as error:
        raise UserError(f"Cannot read the columns: {error}") from error
    named = [attribute_name(wider, column.name) for column in columns]
    seeded = [name for r in wider.records if r.from_seeds for name in (*r.values, *r.groups)]
    kept = {name: wider.attributes[name] for name in (*named, *seeded) if name in wider.attributes}
    records = (
        replace(record, values={name: v for name, v in record.values.items() if name in kept})
        for record in wider.records
    )
    return replace(wider, attributes=kept, records=tuple(records))


def with_values(domain: Domain, name: str, values: Iterable[str]) -> Domain:
    """The domain with more known values of one attribute, which may be a new one."""
    name = attribute_name(domain, name)
    known = domain.attributes.get(name) or new_attribute(domain, name, is_list=False)
    attribute = replace(known, values=distinct([*known.values, *values]))
    return replace(domain, attributes={**domain.attributes, name: attribute})


def with_identifier(domain: Domain) -> Domain:
    """Marks the attribute that names the entity: by its header, or as the most distinct text."""

    def merit(attribute: Attribute) -> tuple[bool, bool, float]:
        values = domain.known_values(attribute.name)
        words = [
            v for v in values if is_majority(sum(map(str.isalpha, v)), sum(map(str.isalnum, v)))
        ]
        is_short = sum(map(len, words)) <= _LONGEST_NAME * len(words)
        could_name = bool(words) and is_short and attribute.type == "text" and not attribute.is_list
        has_naming_word = any(map(is_naming, fold(attribute.name).split()))
        return is_naming(attribute.name), could_name, len(words) * (2 if has_naming_word else 1)

    plain = [attribute for attribute in domain.attributes.values() if not attribute.fields]
    best = max(plain, key=merit, default=None)
    if best is None or not (is_naming(best.name) or domain.known_values(best.name)):
        return domain
    marked = replace(best, identifies=True)
    return replace(domain, attributes={**domain.attributes, best.name: marked})


def attribute_name(domain: Domain, name: str) -> str:
    """The domain's spelling of a column's name: `mpaa-rating` is `mpaa_rating`."""
    if name in domain.attributes:
        return name
    return next((known for known in domain.attributes if _letters(known) == _letters(name)), name)


def new_attribute(domain: Domain, name: str, is_list: bool) -> Attribute:
    """Text, under its own name, with the labels of an attribute that it resembles."""
    like = _resembled(domain.attributes, name) or Attribute(name)
    own_label = name.replace("_", " ").capitalize()
    labels = tuple(dict.fromkeys([own_label, *like.labels]))
    return Attribute(name, is_list=is_list, labels=labels, properties=like.properties)


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    """The values as a page's text would give them, each once."""
    tidy = (squeeze(v if v.isascii() else unicodedata.normalize("NFC", v)) for v in values)
    return tuple(dict.fromkeys(filter(None, tidy)))


def _values(table: Table, attributes: Mapping[str, Attribute]) -> list[Row]:
    """Each row's values by attribute, in their plain spelling. `attributes` are by column."""
    values: list[Row] = [{} for _ in table.rows]
    for column in table.columns:
        if attribute := attributes.get(column.name):
            respell = respeller(column, attribute.type, table.values(column.name))
            for record, row in zip(values, table.rows, strict=True):
                if cell := distinct(map(respell, _known(row, column.name))):
                    record[attribute.name] = cell
    return values


def _children(group: Group, attribute: Attribute) -> list[tuple[Row, ...]]:
    """Each row's children that have any value, in their plain spelling."""
    values = iter(_values(group.table, {field.name: field for field in attribute.fields}))
    return [tuple(filter(None, islice(values, len(children)))) for children in group.children]


def _group_attribute(domain: Domain, name: str, group: Group) -> Attribute:
    """It takes the place of a plain attribute of its name, and keeps that one's labels."""
    known = domain.attributes.get(name) or new_attribute(domain, name, is_list=False)
    fields = {field.name: field for field in known.fields}
    children = group.table
    for column in group.columns:
        new = new_attribute(domain, column.name, children.holds_lists(column))
        fields[column.name] = _as_declared(fields.get(column.name, new), column)
    return Attribute(
        name,
        type=PAIRS if group.is_pairs else "text",
        labels=known.labels,
        properties=known.properties,
        fields=tuple(fields.values()),
    )


def _with_named_children_as_lists(domain: Domain, table: Table) -> Table:
    """Where the domain has a plain `cast`, `[{"name": ..., "born": ...}]` gives the names."""
    for name, group in table.groups.items():
        known = domain.attributes.get(attribute_name(domain, name))
        if known and not known.fields and "name" in group.table.names:
            cells = (sum((c.get("name", ()) for c in children), ()) for children in group.children)
            table = Table(
                (*table.columns, ColumnHeader(name)),
                [row | {name: cell} for row, cell in zip(table.rows, cells, strict=True)],
                table.arrays | {name},
                {other: kept for other, kept in table.groups.items() if other != name},
            )
    return table


def _without_values_of_groups(record: Record, attributes: Mapping[str, Attribute]) -> Record:
    values = {name: cell for name, cell in record.values.items() if not attributes[name].fields}
    return replace(record, values=values)


def _known(row: Row, name: str) -> tuple[str, ...]:
    """A value that a crawl filled in came from the domain, and is no knowledge of its own."""
    return () if name in row.get(FILLED, ()) else row.get(name, ())


def _as_declared(attribute: Attribute, column: ColumnHeader) -> Attribute:
    if column.type == PAIRS:
        raise TableError(f"{column.name} cannot hold pairs here. Give them as a column of seeds.")
    if column.type not in (None, attribute.type):
        attribute = replace(attribute, type=column.type or "text", bounds=None, units=())
    return replace(attribute, is_list=attribute.is_list or column.is_list)


def _resembled(attributes: Mapping[str, Attribute], name: str) -> Attribute | None:
    forms = {_letters(name), _letters(name).removesuffix("s")}
    for attribute in attributes.values():
        called = [attribute.name, *attribute.labels, *attribute.properties]
        if not forms.isdisjoint(map(_letters, called)):
            return attribute
    return None


def _stand_ins(domain: Domain, names: list[str]) -> dict[str, str]:
    """Rows that have a `name` or a `titre` in place of the domain's `title` must still be found."""
    return {
        attribute.name: name
        for attribute in domain.attributes.values()
        if attribute.identifies and attribute.name not in names
        for name in reversed(names)
        if name not in domain.attributes
        and (is_naming(name) or _resembled(domain.attributes, name) is attribute)
    }


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")
