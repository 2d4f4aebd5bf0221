"""A wrapper that is being made: what it gives on its sample, its changes, and its file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Self, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import turn_at
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper import changes, columns
from redundancy_spiders.scraper.columns import Column, OtherList
from redundancy_spiders.scraper.files import Conflict, content_of
from redundancy_spiders.scraper.frames import frame_of
from redundancy_spiders.scraper.inputs import Location
from redundancy_spiders.scraper.sample import Sample
from redundancy_spiders.sites.pagination import stated_total
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.wrappers.display import html_table
from redundancy_spiders.wrappers.engine import Item, record_nodes
from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.places import Place

if TYPE_CHECKING:
    from pandas import DataFrame

Change: TypeAlias = Callable[[Wrapper], Wrapper]


class Draft:
    """Nothing here makes a request. A change that raises `UserError` has changed nothing."""

    def __init__(self, wrapper: Wrapper, find_sample: Callable[[], Sample]) -> None:
        self.path: Path | None = None
        """The file that `save` writes unless it is given another."""
        self._wrapper, self._find_sample = wrapper, find_sample
        self._seen: bytes | None = None
        """What the file held when it was last read or written."""
        self._unsaved: list[Change] = []

    @property
    def wrapper(self) -> Wrapper:
        """It never changes, so keep it to `restore` it later."""
        return self._wrapper

    @cached_property
    def sample(self) -> Sample:
        return self._find_sample()

    @property
    def pages(self) -> Sequence[Page]:
        return self.sample.pages

    @property
    def rows(self) -> list[Item]:
        """The sample's rows or, if no sample is at hand, the first that the wrapper kept."""
        found = [row.item for row in self.sample.rows(self._wrapper)]
        return found or columns.kept_rows(self._wrapper)

    @property
    def stated_total(self) -> int | None:
        """How many rows the whole list has, if its first page says."""
        if not self._wrapper.records or not self.pages:
            return None
        return stated_total(self.pages[0], record_nodes(self._wrapper, self.pages[0]))

    def preview(self) -> DataFrame:
        return frame_of(self._wrapper, self.rows)

    @property
    def columns(self) -> list[Column]:
        return columns.taken_columns(self._wrapper, self.rows)

    @property
    def left_out(self) -> list[Column]:
        """The columns that the user dropped, and then the best of those that were not taken."""
        return columns.left_out_columns(self._wrapper, self.sample)

    @property
    def lists(self) -> list[OtherList]:
        return columns.other_lists(self._wrapper)

    @property
    def doubts(self) -> list[str]:
        """What a person should check, in sentences."""
        wrapper = self._wrapper
        doubtful = ", ".join(wrapper.doubtful)
        return [
            *([f"These columns are doubtful: {doubtful}"] if doubtful else []),
            *(f"The column {name} was not found: {why}" for name, why in wrapper.missing.items()),
            *self.table_doubts,
        ]

    @property
    def table_doubts(self) -> list[str]:
        """Those of `doubts` that a list of the columns does not show."""
        unread = sorted(columns.unread_values(self._wrapper, self.sample))
        unexplained = columns.unexplained_texts(self._wrapper, self.sample)
        return [*unread, *unexplained, *self._wrapper.doubts]

    def place(self, row: int, column: str | None = None) -> Place | None:
        """Where one of `rows` stands, or where a cell of it was read. An empty cell has none."""
        wrapper, sample = self._wrapper, self.sample
        if not (rows := sample.rows(wrapper)):
            return None
        record = rows[row].record
        places = sample.places(record.page, wrapper.records)
        if column is None:
            return places.of_record(record.position)
        found = changes.candidate_meant(wrapper, column)
        if found.own_page is None:
            return places.of_cell(record.position, found.field)
        own_page = record.own_page
        return sample.places(own_page, None).of_cell(0, found.field) if own_page else None

    def add(self, column: str, name: str | None = None) -> Self:
        """Take a column that is left out, by its id or name. `name` may be `salary:money`."""
        return self.change(lambda wrapper: changes.add(wrapper, self.sample, column, name))

    def drop(self, *columns: str) -> Self:
        names = changes.split_names(columns)
        return self.change(lambda wrapper: changes.drop(wrapper, self.sample, names))

    def rename(self, names: Mapping[str, str] | None = None, /, **more: str) -> Self:
        """All at once, so two columns can swap their names."""
        return self.change(lambda wrapper: changes.rename(wrapper, {**(names or {}), **more}))

    def keep(self, columns: str | Iterable[str]) -> Self:
        """Only these columns, in this order and with these types: `title,price:money`."""
        names = changes.split_names(columns)
        return self.change(lambda wrapper: changes.keep(wrapper, self.sample, names))

    def move(self, column: str, before: str | None = None) -> Self:
        """Put a column before another, or at the end."""
        return self.change(lambda wrapper: changes.move(wrapper, self.sample, column, before))

    def retype(self, column: str, kind: str) -> Self:
        return self.change(lambda wrapper: changes.retype(wrapper, self.sample, column, kind))

    def identify_by(self, columns: str | Iterable[str]) -> Self:
        """Set the key: the columns by which the store knows a record from crawl to crawl."""
        names = changes.split_names(columns)
        return self.change(lambda wrapper: changes.identify_by(wrapper, names))

    def change(self, change: Change) -> Self:
        """Make any change. If another process saves first, `save` makes it again on top."""
        self._wrapper = change(self._wrapper)
        self._unsaved.append(change)
        return self

    def restore(self, wrapper: Wrapper) -> Self:
        """Go back, or forward, to a wrapper that this scraper has had."""
        self._wrapper = wrapper
        self._unsaved.append(_unrepeatable)
        return self

    @property
    def is_outdated(self) -> bool:
        """Whether another process has written the file since this scraper read or wrote it."""
        return self.path is not None and content_of(self.path) not in (None, self._seen)

    def reload(self) -> Self:
        """Take the wrapper that the file holds, and forget the changes that were not saved."""
        if self.path is None:
            raise UserError("The scraper has no file yet. Save it first.")
        seen = content_of(self.path)
        self._wrapper = load_wrapper(self.path)  # If this raises, `save` still spares the file.
        self._seen, self._unsaved = seen, []
        return self

    def save(self, path: Location | None = None) -> Path:
        """Write the wrapper. What another process has saved to its file meanwhile is kept."""
        if not (target := Path(path) if path else self.path):
            raise UserError("The scraper has no file yet. Give save() a path.")
        with turn_at(target):
            wrapper = self._wrapper
            if self.path and self.path.resolve() == target.resolve() and self.is_outdated:
                wrapper = self._changed_again(load_wrapper(target))
            wrapper = (
                columns.with_values_kept(wrapper, self.sample) if self._has_sample else wrapper
            )
            save_wrapper(wrapper, target)
            self._wrapper, self._unsaved = wrapper, []
            self.path, self._seen = target, content_of(target)
        return target

    @property
    def _has_sample(self) -> bool:
        return "sample" in vars(self)

    def _changed_again(self, wrapper: Wrapper) -> Wrapper:
        try:
            for change in self._unsaved:
                wrapper = change(wrapper)
        except UserError as error:
            raise Conflict(
                f"Another process has changed {self.path}, and it is left as that one wrote it. "
                f"{error}"
            ) from None
        return wrapper

    @contextmanager
    def _as_file(self) -> Iterator[Path]:
        if self.path and not self._unsaved and content_of(self.path) == self._seen:
            yield self.path
            return
        with TemporaryDirectory() as folder:
            save_wrapper(self.wrapper, path := Path(folder, "wrapper.json"))
            yield path

    def _repr_html_(self) -> str:
        """Notebooks show this."""
        notes = {c.name: f"{c.type}, doubtful" if c.is_doubtful else c.type for c in self.columns}
        rows = [{n: cell_text(r[n]) for n in notes if r[n] is not None} for r in self.rows]
        return html_table(f"{self._wrapper.site}: {len(rows):,} sampled rows", notes, rows)

    def __repr__(self) -> str:
        return f"<Scraper of {self._wrapper.site}: {', '.join(self._wrapper.attributes)}>"


def _unrepeatable(wrapper: Wrapper) -> Wrapper:
    raise UserError("Look at its columns, and make your change again.")
