"""One scraper that is open in the browser: its steps, its history and its file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from threading import RLock
from typing import NamedTuple

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.review import shown, steps
from redundancy_spiders.review.frames import Frame
from redundancy_spiders.review.shown import Json
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.interface import Fetcher
from redundancy_spiders.scraper.files import content_of, short_digest
from redundancy_spiders.scraper.pointing import Offer, Pointer
from redundancy_spiders.scraper.progress import OnProgress
from redundancy_spiders.scraper.sample import Sample
from redundancy_spiders.scraper.spots import data_of
from redundancy_spiders.tables.cells import split_values
from redundancy_spiders.wrappers.model import Wrapper

_MOST_STEPS_BACK = 200
_MOST_OFFERS_KEPT = 1000
_ABOUT_FORGETTING = re.compile(r" If [^.]*--forget[^.]*\.")
_LOOK_AGAIN = "The table has changed meanwhile. Look at it, and try again."


class _Version(NamedTuple):
    wrapper: Wrapper
    sample: Sample


class OpenScraper:
    """Any thread may call it. Each step is saved before it is answered."""

    def __init__(self, scraper: Scraper, fetcher: Fetcher) -> None:
        assert scraper.path
        self.scraper, self.path, self._fetcher = scraper, scraper.path, fetcher
        self._lock = RLock()
        self._pointer = Pointer(scraper)
        self._earlier: list[_Version] = []
        self._later: list[_Version] = []
        self._offers: dict[int, tuple[str, Offer]] = {}
        self._numbers = count()
        self._frames: dict[tuple[Page, str | None], Frame] = {}

    @property
    def revision(self) -> str:
        """It changes with the file, whoever writes that."""
        return short_digest(content_of(self.path))

    def table(self) -> Json:
        with self._turn():
            scraper = self.scraper
            return shown.table(scraper, self._pages) | {
                "path": str(self.path),
                "revision": self.revision,
                "sample": self._sample_key,
                "doubts": [
                    {"column": name, "offers": self._offered(self._pointer.rivals(name))}
                    for name in scraper.wrapper.doubtful
                ],
                "can_undo": bool(self._earlier),
                "can_redo": bool(self._later),
            }

    def frame(self, sample: str, page: int) -> Frame:
        with self._turn():
            return self._frame(self._page(sample, page))

    def marks(self, sample: str, page: int) -> list[Json]:
        with self._turn():
            at = self._page(sample, page)
            return shown.marks(self.scraper, self._pointer, self._frame(at))

    def point(self, point: steps.Point) -> Json:
        """What could be taken from the spot that was clicked."""
        with self._turn():
            page, pointer = self._page(point.sample, point.page), self._pointer
            frame, places = self._frame(page), pointer.places(page)
            if point.spot >= len(frame.spots):
                raise UserError(_LOOK_AGAIN)
            position = places.position_of(spot := frame.spots[point.spot])
            is_listed = position is not None and pointer.part_for(page).records
            other = None if is_listed else pointer.list_at(page, spot)
            answer: Json = {"position": position, "list": other, "aspects": [], "offers": []}
            if position is None:
                return answer
            if (wider := frame.around(spot)) is not None and places.position_of(wider) == position:
                answer["wider"] = frame.number_of(wider)
            if not (aspects := pointer.aspects(page, spot)):
                return answer
            aspect = next((each for each in aspects if each.key == point.aspect), aspects[0])
            part = squeeze(point.part) if squeeze(point.part) != aspect.value else ""
            return answer | {
                "aspects": [each.key for each in aspects],
                "aspect": aspect.key,
                "value": part or aspect.value,
                "offers": self._offered(pointer.offers(page, position, aspect, part)),
            }

    def take(self, step: steps.Step) -> None:
        with self._turn():
            if isinstance(step, steps.Undo):
                self._go(self._earlier, self._later)
            elif isinstance(step, steps.Redo):
                self._go(self._later, self._earlier)
            else:
                with self._undoable():
                    self._change(step)

    def choose_list(self, number: int, on_progress: OnProgress) -> None:
        with self._turn(), self._undoable():
            self.scraper.choose_list(number, on_progress)

    def open_own_page(self, link: str) -> int:
        """The number of the page behind a row's link."""
        with self._turn():
            if not any(row.get("link") == link for row in self.scraper.rows):
                raise UserError(_LOOK_AGAIN)
            page = self.scraper.fetch_own_page(link)
            return self._pages.index(page)

    def _change(self, step: steps.Step) -> None:
        scraper = self.scraper
        match step:
            case steps.Add():
                scraper.add(step.column)
            case steps.Drop():
                scraper.drop(step.column)
            case steps.Rename():
                scraper.rename({step.column: step.name})
            case steps.Retype():
                scraper.retype(step.column, step.type)
            case steps.Move():
                scraper.move(step.column, step.before)
            case steps.Take(column=str(column)):
                self._pointer.put(self.offer(step.offer), column)
            case steps.Take():
                self._pointer.add(self.offer(step.offer), step.name)
            case steps.Correct():
                self._correct(step)

    def _correct(self, step: steps.Correct) -> None:
        page, text = self._page(step.sample, step.page), squeeze(step.text)
        field = self.scraper.wrapper.attributes.get(step.column)
        texts = split_values(text) if field and field.is_list else [text] if text else []
        try:
            self._pointer.correct(page, step.position, step.column, texts, step.forget)
        except UserError as error:  # The page has a button for what the terminal has an option.
            raise UserError(_ABOUT_FORGETTING.sub("", str(error))) from None

    def _go(self, source: list[_Version], target: list[_Version]) -> None:
        if not source:
            raise UserError("There is no such step. A change from elsewhere ends the history.")
        with self._saved() as before:
            self._restore(source[-1])
        source.pop()
        target.append(before)

    @contextmanager
    def _undoable(self) -> Iterator[None]:
        with self._saved() as before:
            yield
        self._earlier = [*self._earlier[-_MOST_STEPS_BACK:], before]
        self._later = []

    @contextmanager
    def _saved(self) -> Iterator[_Version]:
        """If the file cannot take a change, the page does not show it either."""
        before = _Version(self.scraper.wrapper, self.scraper.sample)
        yield before
        try:
            self.scraper.save()
        except UserError:
            self._restore(before)
            if self.path.exists():
                self._reload()
            raise

    def _restore(self, version: _Version) -> None:
        self.scraper.restore(version.wrapper)
        if version.sample.pages is not self.scraper.pages:  # Otherwise it has only gained pages.
            self.scraper.sample = version.sample

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if self.scraper.is_outdated:
                self._reload()
            yield

    def _reload(self) -> None:
        """Undoing would now overwrite what another process has saved, so the history ends."""
        self._earlier, self._later = [], []
        before, after = self.scraper.wrapper, self.scraper.reload().wrapper
        lacks_pages = after.follow and not self.scraper.sample.linked
        if lacks_pages or (before.records, before.source) != (after.records, after.source):
            self.scraper = Scraper.load(self.path, fetcher=self._fetcher)
            self._pointer = Pointer(self.scraper)

    @property
    def _pages(self) -> list[Page]:
        sample = self.scraper.sample
        return list(dict.fromkeys([*sample.pages, *sample.linked.values()]))

    @property
    def _sample_key(self) -> str:
        return short_digest(id(self.scraper.pages), self.scraper.wrapper.records)

    def _page(self, sample: str, number: int) -> Page:
        if sample != self._sample_key or not 0 <= number < len(self._pages):
            raise UserError(_LOOK_AGAIN)
        return self._pages[number]

    def _frame(self, page: Page) -> Frame:
        data = data_of(page, self._pointer.part_for(page).records)
        if (page, data) not in self._frames:
            self._frames[page, data] = Frame(page, data)
        return self._frames[page, data]

    def _offered(self, offers: Sequence[Offer]) -> list[Json]:
        numbered = {next(self._numbers): (self._sample_key, offer) for offer in offers}
        self._offers = dict(list(self._offers.items())[-_MOST_OFFERS_KEPT:]) | numbered
        return [shown.offer(number, offer) for number, (_, offer) in numbered.items()]

    def offer(self, number: int) -> Offer:
        if number not in self._offers or self._offers[number][0] != self._sample_key:
            raise UserError(_LOOK_AGAIN)
        return self._offers[number][1]
