"""What the tools return. Each answer is cut to fit a model's context, and says where it was."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count, islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field
from pydantic_core import to_json

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.interface import Crawl

MOST_BYTES = 15_000
"""Under 8,000 tokens even at two bytes a token, as in addresses and numbers."""

_LONGEST_NOTE = 400
_CUT_TEXTS = "Texts and lists that end in … are cut here, and whole in a crawl's file."

_Cut = Annotated[str | None, Field(description="What was left out to keep this answer short.")]


class Column(BaseModel):
    id: str
    name: str
    type: str
    confidence: float | None = Field(description="The chance that it is right. Check under 0.5.")
    values: list[Any] = Field(description="A few different ones.")


class OtherList(BaseModel):
    number: int = Field(description="Give it to the tool table as list_number.")
    records: int
    values: list[str] = Field(description="How its first records begin.")


class Table(BaseModel):
    wrapper: str = Field(description="The saved scraper. The other tools take this path.")
    columns: list[Column]
    rows: list[dict[str, Any]] = Field(description="The first of a sample, not of the whole site.")
    sampled_rows: int
    doubts: list[str]
    left_out: list[Column] = Field(description="Found and not taken. The tool columns adds them.")
    lists: list[OtherList] = Field(description="The page's other lists.")
    cut: _Cut


class Change(BaseModel):
    column: str
    record: str
    before: Any
    after: Any


class Correction(BaseModel):
    wrapper: str
    sampled_rows: int
    changed_cells: int = Field(description="How many of the sample's cells now read otherwise.")
    changes: list[Change] = Field(description="The first of them. Check that each is now right.")
    doubts: list[str]


class Crawled(BaseModel):
    file: str = Field(description="The tool rows reads it.")
    pages: int
    rows: int
    fill_rates: dict[str, float] = Field(description="Of the columns that some rows lack.")
    notes: list[str]


class Rows(BaseModel):
    rows: list[dict[str, Any]]
    total: int
    next_offset: int | None = Field(description="Where the next page starts. Null at the end.")
    cut: _Cut


class _Budget(NamedTuple):
    """How much of each part an answer has."""

    letters: int
    rows: int
    values: int
    others: int
    columns: int


def _budgets() -> Iterator[_Budget]:
    """From the most generous to none at all. The columns' names are the last to go."""
    yield _Budget(300, 10, 3, 20, 200)
    yield _Budget(150, 10, 2, 12, 200)
    yield _Budget(100, 6, 2, 8, 200)
    yield _Budget(60, 3, 1, 6, 200)
    for columns in (200, 120, 80, 50, 25, 10, 3, 1):
        yield _Budget(40, 1, 1, min(columns, 4), columns)
    yield _Budget(0, 0, 0, 0, 0)


_Answer = TypeVar("_Answer", bound=BaseModel)


def _fitted(answer_in: Callable[[_Budget], _Answer]) -> _Answer:
    return next(each for each in map(answer_in, _budgets()) if _size(each) <= MOST_BYTES)


def table_answer(table: Mapping[str, Any], first_column: int = 0) -> Table:
    """`table` is what `--json` prints."""
    every = table["columns"]

    def answer_in(budget: _Budget) -> Table:
        def column(each: Mapping[str, Any]) -> Column:
            values = [_clipped(value, budget.letters) for value in each["values"][: budget.values]]
            return Column(**{**each, "values": values})

        shown = every[first_column : first_column + budget.columns]
        hidden = {each["name"] for each in every} - {each["name"] for each in shown}
        whole = [
            {name: value for name, value in row.items() if name not in hidden and name != "site"}
            for row in table["rows"][: budget.rows]
        ]
        rows = [_clipped_row(row, budget.letters) for row in whole]
        cuts = [_CUT_TEXTS] if rows != whole else []
        if (end := first_column + len(shown)) < len(every):
            cuts.append(f"Of {len(every)} columns, the tool columns has more at offset={end}.")
        longer = (n for n in ("doubts", "left_out", "lists") if len(table[n]) > budget.others)
        cuts += (f"Only {budget.others} of {len(table[n])} {n} are shown." for n in longer)
        return Table(
            wrapper=table["wrapper"],
            columns=list(map(column, shown)),
            rows=rows,
            sampled_rows=table["sampled_rows"],
            doubts=_notes(table["doubts"], budget),
            left_out=list(map(column, table["left_out"][: budget.others])),
            lists=[OtherList(**each) for each in table["lists"][: budget.others]],
            cut=" ".join(cuts) or None,
        )

    return _fitted(answer_in)


def correction_answer(wrapper: Path, correction: Mapping[str, Any]) -> Correction:
    """`correction` is what `--json` prints."""
    changes = [{"column": n, **each} for n, some in correction["changes"].items() for each in some]
    return _fitted(
        lambda budget: Correction(
            wrapper=str(wrapper),
            sampled_rows=correction["sampled_rows"],
            changed_cells=len(changes),
            changes=[
                Change(**_clipped_row(each, budget.letters)) for each in changes[: budget.rows]
            ],
            doubts=_notes(correction["doubts"], budget),
        )
    )


def crawl_answer(file: Path, crawl: Crawl) -> Crawled:
    rates = sorted((rate, name) for name, rate in (crawl.fill_rates or {}).items() if rate < 1)
    notes = [line for line in crawl.summary if not line.startswith(" ")]  # Those are the rates.
    return _fitted(
        lambda budget: Crawled(
            file=str(file),
            pages=crawl.pages,
            rows=crawl.rows,
            fill_rates={name: int(1000 * rate) / 1000 for rate, name in rates[: budget.columns]},
            notes=_notes(notes, budget),
        )
    )


def rows_answer(
    items: Iterable[Mapping[str, Any]], offset: int, limit: int, columns: Sequence[str]
) -> Rows:
    """As many whole rows as fit. A row is cut only if it does not fit alone."""
    wanted, total = [], 0
    for total, item in enumerate(items, start=1):
        if total == 1 and (unknown := [name for name in columns if name not in item]):
            raise UserError(f"There is no column {unknown[0]}. Choose from {', '.join(item)}.")
        if offset < total <= offset + limit:
            wanted.append({name: item.get(name) for name in columns or item})

    def page(rows: list[dict[str, Any]], cut: str | None = None) -> Rows:
        end = offset + len(rows)
        return Rows(rows=rows, total=total, next_offset=end if end < total else None, cut=cut)

    def pages() -> Iterator[Rows]:
        sizes = accumulate(len(to_json(row)) + 1 for row in wanted)
        fitting = sum(size <= MOST_BYTES - _size(page([])) - len(str(total)) for size in sizes)
        if fitting or not wanted:
            yield page(wanted[:fitting])
        cut = "This row is too long for one answer, and is cut. Ask for fewer columns."
        for halvings in count():
            most = MOST_BYTES >> halvings
            yield page([_clipped_row(dict(islice(wanted[0].items(), 8 * most)), most)], cut)

    return next(each for each in pages() if _size(each) <= MOST_BYTES)


def _size(answer: BaseModel) -> int:
    return len(to_json(answer))


def _notes(lines: Sequence[str], budget: _Budget) -> list[str]:
    return [_clipped(line, _LONGEST_NOTE) for line in lines[: budget.others]]


def _clipped_row(row: Mapping[str, Any], letters: int) -> dict[str, Any]:
    """A cut address would be of no use to the tool `correct`."""
    return {
        name: _clipped(value, 10 * letters if name in ("url", "link", "record") else letters)
        for name, value in row.items()
    }


def _clipped(value: Any, letters: int) -> Any:
    if isinstance(value, str):
        return value if len(value) <= letters else f"{value[:letters]}…"
    members = letters // 20 + 1
    if isinstance(value, Mapping):
        kept = {key: _clipped(each, letters) for key, each in islice(value.items(), members)}
        return kept | ({"…": None} if len(value) > members else {})
    if isinstance(value, list | tuple):
        return [_clipped(each, letters) for each in value[:members]] + ["…"][: len(value) > members]
    return value
