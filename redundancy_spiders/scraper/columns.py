"""A wrapper's columns and lists, as a person chooses among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from textwrap import shorten

from msgspec.structs import replace

from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.scraper.sample import SAME_VALUES, Sample, agreement, cells_of
from redundancy_spiders.tables.cells import cell_text, split_values
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.engine import Item, Scalar
from redundancy_spiders.wrappers.model import UNEXPLAINED, Candidate, Field, Listing, Wrapper
from redundancy_spiders.wrappers.paths import documents, members, scalar_text
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.shaping import candidates, column_ids, free_name

KEPT_ROWS = 8
"""The wrapper keeps so many values of a column that is left out."""

_VALUES_SHOWN = 3
_RECORDS_TRIED = 200
_LONGEST_VALUE = 200
_LONGEST_GLIMPSE = 60
_MOST_LEFT_OUT = 20
_MOST_LISTS = 6


@dataclass(frozen=True)
class Column:
    id: str
    """The same whenever the same rules are learned, whatever the column's name and type."""
    name: str
    type: str
    """As `keep` takes it: `money`, or `text:list`."""
    confidence: float | None
    """The chance that it is right. None where the user chose its rule, or a method gives none."""
    values: tuple[object, ...]
    """A few different ones."""
    is_doubtful: bool = False
    is_dropped: bool = False
    """The user left it out, and not the learner."""


@dataclass(frozen=True)
class OtherList:
    number: int
    """As `--list` and `choose_list` take it."""
    records: int
    """How many the sample has."""
    values: tuple[str, ...]
    """How its first records begin."""


def taken_columns(wrapper: Wrapper, rows: Sequence[Item]) -> list[Column]:
    ids = column_ids(wrapper)
    return [
        _column(ids[name], name, Candidate(field), (row[name] for row in rows))
        for name, field in wrapper.attributes.items()
    ]


def left_out_columns(wrapper: Wrapper, sample: Sample) -> list[Column]:
    ids = column_ids(wrapper)

    def values(column: Candidate) -> Iterable[object]:
        if sample.linked if column.own_page else sample.pages:
            return sample.values(wrapper, column)
        return (_typed(split_values(text), column.field) for text in column.values)

    return [_column(ids[n], n, each, values(each)) for n, each in wrapper.left_out.items()]


def unread_values(wrapper: Wrapper, sample: Sample) -> Iterator[str]:
    """A sentence for each column in which the user's type empties cells that have a text."""
    for name in wrapper.attributes.keys() & (wrapper.shape.typed if wrapper.shape else ()):
        column = candidates(wrapper)[name]
        as_text = replace(column, field=replace(column.field, type="text"))
        pairs = zip(sample.values(wrapper, column), sample.values(wrapper, as_text), strict=True)
        if lost := [text for value, text in pairs if value is None and text is not None]:
            yield (
                f"As {column.field.type}, {name} loses {len(lost):,} of its sampled values, such "
                f"as {lost[0]!r:.60}. The type text keeps them."
            )


def unexplained_texts(wrapper: Wrapper, sample: Sample) -> Iterator[str]:
    """A sentence for the texts that a reader sees and no column has, unless the user chose so."""

    def is_taken(column: Candidate) -> bool:
        """A correction may have added a column that reads the same under another name."""
        own = cells_of(column, wrapper, sample)
        taken = (cells_of(candidates(wrapper)[n], wrapper, sample) for n in wrapper.attributes)
        return any(agreement(own, cells) >= SAME_VALUES for cells in taken)

    missed = {
        name: next(filter(None, each.values), "")
        for name, each in wrapper.left_out.items()
        if UNEXPLAINED in each.field.evidence and not each.dropped and not is_taken(each)
    }
    if missed and not (wrapper.shape and wrapper.shape.is_closed):
        shown = ", ".join(f"{name} ({text!r:.30})" for name, text in missed.items())
        yield f"The records show text that is in no column. It is left out as {shown}."


def other_lists(wrapper: Wrapper) -> list[OtherList]:
    numbered = enumerate(wrapper.lists, start=1)
    return [OtherList(n, e.size, e.values) for n, e in numbered if e.records != wrapper.records]


def kept_rows(wrapper: Wrapper) -> list[Item]:
    """The records that the wrapper kept, which stand in for a sample that is not at hand."""
    rows = []
    for record in wrapper.baseline.records[:KEPT_ROWS]:
        row: Item = dict.fromkeys(engine.columns(wrapper))
        row.update(url=str(record.get("url", "")) or None, site=wrapper.site)
        for name, field in wrapper.attributes.items():
            cell = record.get(name, ())
            row[name] = _typed((cell,) if isinstance(cell, str) else cell, field)
        rows.append(row)
    return rows


def with_findings(trained: Trained, sample: Sample) -> Wrapper:
    """The wrapper with what else the learner found, so that it can be taken with no request."""
    wrapper = trained.wrapper
    left_out: dict[str, Candidate] = {}
    ranked = sorted(trained.left_out.items(), key=lambda pair: -(pair[1].field.confidence or 0))
    for name, column in ranked[:_MOST_LEFT_OUT]:
        left_out[free_name(name, [*engine.columns(wrapper), *left_out])] = column
    lists = [_listing(records, sample) for records in trained.lists[:_MOST_LISTS]]
    return replace(
        wrapper,
        left_out=left_out,
        lists=tuple(lists) if len(lists) > 1 else (),
        doubts=tuple(trained.doubts),
    )


def with_values_kept(wrapper: Wrapper, sample: Sample) -> Wrapper:
    """Each column that is left out with its values for the baseline's first records."""
    records = {row.record for row in islice(sample.all_rows(wrapper), KEPT_ROWS)}

    def kept(column: Candidate) -> Candidate:
        if not (sample.linked if column.own_page else records) or column.field.fields:
            return column
        pairs = zip(sample.records(wrapper), sample.values(wrapper, column), strict=True)
        values = islice((value for record, value in pairs if record in records), len(records))
        texts = ("" if value is None else cell_text(value) for value in values)
        short = tuple(text if len(text) <= _LONGEST_VALUE else "" for text in texts)
        return replace(column, values=short) if any(short) else column

    return replace(wrapper, left_out={name: kept(each) for name, each in wrapper.left_out.items()})


def with_kept_values_taken(wrapper: Wrapper, columns: Mapping[str, Candidate]) -> Wrapper:
    """The baseline's first records with the values of columns that had been left out."""
    records = [dict(record) for record in wrapper.baseline.records]
    for name, column in columns.items():
        for record, text in zip_longest(records, column.values[: len(records)]):
            if values := split_values(text or ""):
                record[name] = values if column.field.is_list else values[0]
    return replace(wrapper, baseline=replace(wrapper.baseline, records=tuple(records)))


def _column(key: str, name: str, column: Candidate, values: Iterable[object]) -> Column:
    field = column.field
    kind = f"{field.type}:list" if field.is_list and not field.fields else field.type
    few = tuple(islice(_different(islice(values, _RECORDS_TRIED)), _VALUES_SHOWN))
    return Column(key, name, kind, field.confidence, few, field.is_doubtful, column.dropped)


def _different(values: Iterable[object]) -> Iterator[object]:
    seen: list[object] = [None]
    for value in values:
        if value not in seen:
            seen.append(value)
            yield value


def _typed(texts: Sequence[str], field: Field) -> Scalar | list[Scalar] | None:
    readings = ((text, read(field.type, text, field.notation)) for text in texts)
    values: list[Scalar] = [reading.value if reading else text for text, reading in readings]
    return (values if field.is_list else values[0]) if values else None


def _listing(records: Records | None, sample: Sample) -> Listing:
    if records is None:
        titles = (page.root.findtext(".//title") or page.url for page in sample.pages)
        return Listing(None, len(sample.pages), _glimpses(titles))
    nodes = [node for page in sample.pages for node in records.nodes(page)]
    if records.path:
        objects = (each for node in nodes for each in documents(None, node))
        texts = (" ".join(map(scalar_text, members(each.values()))) for each in objects)
    else:
        texts = (
            " ".join(map(text_of, node)) if node.tag == "tr" else text_of(node) for node in nodes
        )
    return Listing(records, len(nodes), _glimpses(texts))


def _glimpses(texts: Iterable[str]) -> tuple[str, ...]:
    first = islice(texts, _VALUES_SHOWN)
    return tuple(shorten(text, _LONGEST_GLIMPSE, placeholder="…") for text in first)
