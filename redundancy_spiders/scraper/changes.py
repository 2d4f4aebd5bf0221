"""The user's changes to the columns. Each is checked, and is noted in the wrapper's `shape`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.training.baseline import measure_baseline
from redundancy_spiders.learning.training.types import settled
from redundancy_spiders.pages.text import Element
from redundancy_spiders.scraper.columns import KEPT_ROWS, with_kept_values_taken
from redundancy_spiders.scraper.sample import Sample, start_of
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.headers import column_name, read_header
from redundancy_spiders.tables.model import ColumnHeader, TableError, is_attribute
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import PAIRS, TYPES, read
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.identity import key_of, learn_key, unknown_in_key
from redundancy_spiders.wrappers.model import Candidate, Shape, Wrapper
from redundancy_spiders.wrappers.shaping import arranged, candidates, column_ids, renamed

_NEAREST = 3


def split_names(names: str | Iterable[str]) -> list[str]:
    texts = [names] if isinstance(names, str) else names
    return [name.strip() for text in texts for name in re.split("[,;]", text) if name.strip()]


def column_meant(wrapper: Wrapper, given: str) -> str:
    """The name of the column that has this name or id."""
    names = {key: name for name, key in column_ids(wrapper).items()}
    names |= {name: name for name in candidates(wrapper)}
    if name := names.get(given.strip()) or names.get(column_name(given)):
        return name
    if given in engine.columns(wrapper):
        raise UserError(f"{given} says where or how a row was read, and every crawl fills it in.")
    if nearest := get_close_matches(column_name(given), names, _NEAREST):
        raise UserError(f"There is no column {given}. Did you mean {' or '.join(nearest)}?")
    raise UserError(f"There is no column {given}. Choose from {', '.join(wrapper.attributes)}.")


def candidate_meant(wrapper: Wrapper, given: str) -> Candidate:
    return candidates(wrapper)[column_meant(wrapper, given)]


def add(wrapper: Wrapper, sample: Sample, column: str, name: str | None = None) -> Wrapper:
    found = column_meant(wrapper, column)
    header = _header(name or found)
    wrapper = _taking(wrapper, sample, [*dict.fromkeys([*wrapper.attributes, found])])
    wrapper = _retyped(wrapper, sample, found, header)
    return rename(wrapper, {found: header.name}) if name else wrapper


def drop(wrapper: Wrapper, sample: Sample, columns: Iterable[str]) -> Wrapper:
    missing = wrapper.missing.keys() & columns
    names = {column_meant(wrapper, each) for each in columns if each not in missing}
    wrapper = replace(
        wrapper, missing={n: w for n, w in wrapper.missing.items() if n not in missing}
    )
    return _taking(wrapper, sample, [name for name in wrapper.attributes if name not in names])


def keep(wrapper: Wrapper, sample: Sample, columns: Iterable[str]) -> Wrapper:
    """Only these columns, in this order. Each may have a type, as in `price:money`."""
    automatic = set(engine.columns(wrapper)) - wrapper.attributes.keys()
    headers: dict[str, ColumnHeader] = {}
    for given in (each for each in columns if each not in automatic):
        header = _header(given)
        name = column_meant(wrapper, given if given in wrapper.attributes else header.name)
        if name in headers:
            raise UserError(f"{name} is named twice. Name each column once.")
        headers[name] = header
    wrapper = _taking(wrapper, sample, list(headers))
    for name, header in headers.items():
        wrapper = _retyped(wrapper, sample, name, header)
    return replace(wrapper, missing={}, shape=replace(wrapper.shape or Shape(), is_closed=True))


def move(wrapper: Wrapper, sample: Sample, column: str, before: str | None) -> Wrapper:
    """Put a column before another, or with none at the end."""
    name, follower = _taken(wrapper, column), before and _taken(wrapper, before)
    if name == follower:
        return wrapper
    names = [each for each in wrapper.attributes if each != name]
    names.insert(names.index(follower) if follower else len(names), name)
    return _taking(wrapper, sample, names)


def put(wrapper: Wrapper, sample: Sample, name: str, column: Candidate) -> Wrapper:
    """Take a column under this name, in the place of any that has it."""
    names = list(dict.fromkeys([*wrapper.attributes, name]))
    others = [each for each in names if each != name]
    return _taking(arranged(wrapper, candidates(wrapper) | {name: column}, others), sample, names)


def retype(wrapper: Wrapper, sample: Sample, column: str, kind: str) -> Wrapper:
    name = _taken(wrapper, column)
    return _retyped(wrapper, sample, name, _header(f"{name}:{kind}"))


def rename(wrapper: Wrapper, names: Mapping[str, str]) -> Wrapper:
    new = {_taken(wrapper, old): column_name(name) for old, name in names.items()}
    for given, name in zip(names.values(), new.values(), strict=False):
        if not name or "." in name or ":" in given:
            raise UserError(f"{given!r} cannot be a name. Use letters, digits, _ and -.")
        if not is_attribute(name):
            raise UserError(f"{name} cannot be a name: a crawl fills that in. Choose another.")
    result = [new.get(name, name) for name in wrapper.attributes]
    if twice := next((name for name in result if result.count(name) > 1), None):
        raise UserError(f"Two columns would be called {twice}. Rename or drop the other as well.")
    return renamed(replace(wrapper, shape=wrapper.shape or Shape()), new)


def identify_by(wrapper: Wrapper, columns: Iterable[str]) -> Wrapper:
    own = {"url", "link"} & set(engine.columns(wrapper))
    if not (key := tuple(dict.fromkeys(n if n in own else _taken(wrapper, n) for n in columns))):
        raise UserError("No column is named. Name those that tell one record from another.")
    return replace(wrapper, key=key, shape=wrapper.shape or Shape())


def with_type(column: Candidate, kind: str, is_list: bool, nodes: Sequence[Element]) -> Candidate:
    """The column with a type that the user declares. `nodes` show how the site writes it."""
    plain = replace(column.field, notation=Notation(), guessed=False, one_end=False)
    rules = tuple(replace(rule, pinned=False) for rule in plain.rules)
    typed = replace(plain, type=kind, is_list=is_list)
    notation = settled(replace(typed, rules=rules), nodes, True, ()).notation
    return replace(column, field=replace(typed, notation=notation))


def remeasured(wrapper: Wrapper, sample: Sample, names: Collection[str]) -> Wrapper:
    """The baseline with these columns as they now are, and a key that the table still has."""
    if unknown_in_key(wrapper):
        rows = [row.item for row in sample.rows(wrapper)]
        wrapper = replace(wrapper, key=learn_key(wrapper, rows) if rows else key_of(wrapper))
    old = wrapper.baseline
    habits = {name: habit for name, habit in old.attributes.items() if name not in names}
    if not names or not (items := sample.items(wrapper)):
        return replace(wrapper, baseline=replace(old, attributes=habits))
    new = measure_baseline(wrapper, items, ())
    habits |= {name: new.attributes[name] for name in names}
    return replace(wrapper, baseline=replace(old, attributes=habits, records=new.records))


def _taken(wrapper: Wrapper, given: str) -> str:
    if (name := column_meant(wrapper, given)) not in wrapper.attributes:
        raise UserError(f"{name} is left out of the table. Add it first.")
    return name


def _header(text: str) -> ColumnHeader:
    try:
        header = read_header(text)
    except TableError as error:
        raise UserError(f"Cannot read the columns: {error}") from None
    name, _, kind = text.partition(":")
    if kind and header.name != column_name(name):
        raise UserError(f"{text} names no type. Choose from {', '.join(TYPES)}, and list.")
    return header


def _taking(wrapper: Wrapper, sample: Sample, names: Sequence[str]) -> Wrapper:
    """The table with just these columns. Those that leave it come first among the left out."""
    if not names:
        raise UserError("No column would be left. Keep at least one.")
    columns = candidates(wrapper)
    for name in names:
        field = columns[name].field
        if field.implied and not field.rules and field.implied.by not in names:
            raise UserError(f"{name} is filled in from {field.implied.by}. Keep both, or neither.")
    if all(columns[name].own_page is not None for name in names):
        raise UserError("A crawl finds the records by the list's own columns. Keep one of those.")
    for name in wrapper.attributes.keys() - names:
        cells = (row.get(name, "") for row in wrapper.baseline.records[:KEPT_ROWS])
        texts = (cell_text(cell if isinstance(cell, str) else list(cell)) for cell in cells)
        columns[name] = replace(columns[name], values=tuple(texts), dropped=True)
    added = {name: columns[name] for name in names if name in wrapper.left_out}
    for name, column in added.items():
        values = list(sample.values(wrapper, column))
        is_at_hand = (
            values and not column.field.implied and (column.own_page is None or sample.linked)
        )
        if is_at_hand and values.count(None) == len(values):
            raise UserError(f"The rules of {name} find nothing any more. Run `scrapy table` again.")
    shape = wrapper.shape or Shape()
    shape = replace(shape, added=tuple(n for n in names if n in added or n in shape.added))
    wrapper = with_kept_values_taken(arranged(replace(wrapper, shape=shape), columns, names), added)
    return remeasured(wrapper, sample, added)


def _retyped(wrapper: Wrapper, sample: Sample, name: str, header: ColumnHeader) -> Wrapper:
    column = candidates(wrapper)[name]
    old = column.field
    if not header.type and not header.is_list:
        return wrapper
    kind = header.type or old.type
    if old.fields and kind == old.type:
        return wrapper
    if old.fields or kind == PAIRS:
        raise UserError(f"{name} cannot become {kind}: a group stays one, and a value stays one.")
    starts = filter(None, (start_of(record, column) for record in sample.records(wrapper)))
    nodes = [node for _, node in starts]
    field = with_type(column, kind, header.is_list, nodes).field
    texts = [text for node in nodes for rule in old.rules for text in rule.apply(node)]
    if not nodes:
        cells = (row.get(name, ()) for row in wrapper.baseline.records)
        texts = [text for cell in cells for text in ((cell,) if isinstance(cell, str) else cell)]
        notation = infer_notation(kind, texts) if old.type == "text" else old.notation
        field = replace(field, notation=notation)
    if texts and not any(read(kind, text, field.notation) for text in texts):
        raise UserError(f"No value of {name} can be read as {kind}. One is {texts[0]!r:.60}.")
    shape = wrapper.shape or Shape()
    shape = replace(shape, typed=tuple(dict.fromkeys([*shape.typed, name])))
    wrapper = replace(wrapper, attributes=wrapper.attributes | {name: field}, shape=shape)
    return remeasured(wrapper, sample, [name])
