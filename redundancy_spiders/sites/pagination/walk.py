"""Going through a list: where its next page is, and whether this was the last.

A list ends only on evidence: no way on, a stated end, an empty list or a true repeat. Whatever
else stops the walk is a loss. Nothing is requested here.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from redundancy_spiders.sites.pagination.numbers import position
from redundancy_spiders.sites.pagination.totals import Stated
from redundancy_spiders.sites.pagination.turns import Certainty, Turn

MOST_EMPTY_PAGES = 100
"""In a row, each of which names a next one."""

_EMPTY_BY_NUMBER = 3  # Some sites name the next number on every page, past the end too.
_CHANGES = 0.01  # The share of a total that may go while the list is read.
_MOST_ADVERTS = 0.15
_ROUNDING = 0.25


class ListPage(NamedTuple):
    """What one page of a list shows."""

    rows: int
    is_new: bool
    """Some of its records were not seen before."""
    turns: Sequence[Turn] = ()
    stated: Stated = Stated()
    parts: Sequence[Turn] = ()
    """The other parts of an index, such as B to Z."""
    holder: str = ""
    """Where in the page the records are."""
    is_json: bool = False


class Gap(Enum):
    """Why a turn gave no page of the list."""

    ABSENT = auto()
    """There is no such page, or it is an ordinary page of another kind."""
    REFUSED = auto()
    """The request was turned down, as one past the end may be."""
    FAILED = auto()


class Loss(NamedTuple):
    cause: str
    advice: str = ""


@dataclass(frozen=True)
class Walk:
    """How far a list has been read. It travels with the request for `turn`."""

    turn: Turn
    is_over: bool = False
    loss: Loss | None = None
    """Why rows are missing. One that ends without a loss may still be `short`."""
    rows: int = 0
    pages: int = 0
    requests: int = 0
    page: int = 0
    """The number of the page last read, within its part of an index."""
    stated: Stated = field(default_factory=Stated)
    holder: str = ""
    is_in_json: bool = False
    is_from_start: bool = True
    _largest_total: int = 0
    _sizes: tuple[int, int] = (0, 0)  # Of the largest page, and of the last.
    _empty_pages: int = 0
    _untried: tuple[Turn, ...] = ()
    _parts: tuple[Turn, ...] = ()

    @property
    def total(self) -> int | None:
        """How many rows the site says that this walk should give."""
        return self.stated.total if self.is_from_start else None

    def after(self, page: ListPage) -> Walk:
        """The walk once its turn has given a page."""
        if page.rows and page.is_new:
            walk, turns = self._counting(page), page.turns
            if self.page and not walk.stated.has_more and not walk.short():
                turns = [turn for turn in turns if turn.certainty is not Certainty.GUESSED]
            return walk._taking(turns)
        if page.rows:
            repeats = (
                "shows no more rows in a browser" if self.turn.presses else "repeats earlier rows"
            )
            return self._trying_another(Loss(f"{self.turn.url} {repeats}"))
        return self._past_an_empty(page)

    def without_page(self, gap: Gap, loss: Loss) -> Walk:
        """The walk once its turn has given none."""
        certainty, (largest, last) = self.turn.certainty, self._sizes
        may_be_past_the_end = gap is Gap.ABSENT or (gap is Gap.REFUSED and last < largest)
        has_ended = self.stated.has_more is False or self.rows >= (self.total or math.inf)
        is_harmless = (
            certainty is Certainty.GUESSED
            or self._is_whole()
            or (gap is not Gap.FAILED and has_ended and not self._parts)
            or (gap is Gap.ABSENT and bool(self._untried))
            or (certainty is Certainty.LIKELY and may_be_past_the_end and not self.short())
        )
        return self._trying_another(loss) if is_harmless else self.losing(loss)

    def leaving(self) -> Walk:
        """The walk without its turn, which the user excluded or never saved. That is no loss."""
        return replace(self, stated=Stated(), is_from_start=False)._taking(())

    def losing(self, loss: Loss) -> Walk:
        """The other parts of an index are still read, for the partial feed."""
        return replace(self, loss=self.loss or loss)._taking(())

    def short(self) -> bool:
        """Whether the rows or the pages so far are clearly fewer than the site states."""
        if self.is_from_start and self.page < (self.stated.pages or 0) and not self._is_whole():
            return True
        total, (largest, last) = self.total or 0, self._sizes
        slack = (_ROUNDING if self.stated.is_rounded else _CHANGES) * total
        if last < largest or self.pages == 1 or self.stated.has_more is False:
            # It has visibly ended, and an advert on each page may have been counted.
            slack = max(slack, min(self.pages, _MOST_ADVERTS * total))
        return self.rows < total - slack

    def _is_to_go_on(self) -> bool:
        """A batch is shown in an earlier page, whose "1-10 of 48" stays. So there the rows tell."""
        if self.total and not self.is_in_json and not self.short():
            return False
        return bool(self.stated.has_more) and not self._is_whole()

    def _is_whole(self) -> bool:
        """A total no larger than one page may be that of the page alone."""
        is_counted = self.rows >= self._largest_total > self._sizes[0]
        if self._parts or not self.is_from_start or self.stated.is_rounded:
            return False
        return is_counted or (not self.stated.total and self.page == self.stated.pages)

    def _counting(self, page: ListPage) -> Walk:
        stated = page.stated
        if not stated.total or (self.pages and stated.total <= page.rows):
            stated = stated._replace(total=self.stated.total, is_rounded=self.stated.is_rounded)
        if self.page and not stated.pages:
            stated = stated._replace(pages=self.stated.pages)
        return replace(
            self,
            rows=self.rows + page.rows,
            pages=self.pages + 1,
            page=self.page + 1,
            stated=stated,
            holder=page.holder,
            is_in_json=page.is_json,
            is_from_start=self.is_from_start and (self.pages > 0 or not stated.is_midway),
            _largest_total=max(self._largest_total, stated.total or 0),
            _sizes=(max(self._sizes[0], page.rows), page.rows),
            _empty_pages=0,
            _parts=self._parts if self.pages else tuple(page.parts),
        )

    def _past_an_empty(self, page: ListPage) -> Walk:
        if self.turn.certainty is Certainty.GUESSED and self.short():
            return self._trying_another(_NO_WAY)
        turns = [turn for turn in page.turns if turn.certainty is not Certainty.GUESSED]
        is_promised = page.stated.has_more or self.short()
        is_by_number = any(position(turn.url) for turn in turns) and not is_promised
        is_all = self.rows >= (self.total or math.inf)
        if is_all or (is_by_number and self._empty_pages + 1 == _EMPTY_BY_NUMBER):
            turns = []
        if turns and self._empty_pages + 1 >= MOST_EMPTY_PAGES:
            return self.losing(Loss(f"{MOST_EMPTY_PAGES} pages in a row were empty"))
        return replace(
            self,
            page=self.page + 1,
            stated=self.stated._replace(has_more=None),
            is_in_json=page.is_json,
            _empty_pages=self._empty_pages + 1 if turns else 0,
        )._taking(turns)

    def _trying_another(self, loss: Loss) -> Walk:
        if not self._untried and self._is_to_go_on():
            is_guess = self.turn.certainty is Certainty.GUESSED
            return self.losing(_NO_WAY if is_guess else loss)
        return self._taking(self._untried)

    def _taking(self, turns: Sequence[Turn]) -> Walk:
        if self._is_whole() and not self.stated.has_more:
            turns = [turn for turn in turns if turn.certainty is Certainty.NAMED]
        walk = replace(self, requests=self.requests + 1, _untried=tuple(turns[1:]))
        if turns:
            return replace(walk, turn=turns[0])
        if self._is_to_go_on():
            walk = replace(walk, loss=self.loss or _NO_WAY)
        if not self._parts:
            return replace(walk, is_over=True)
        stated = self.stated._replace(pages=None, has_more=None)
        return replace(walk, turn=self._parts[0], page=0, stated=stated, _parts=self._parts[1:])


_NO_WAY = Loss(
    "the list says that it goes on, but no way to its next page was found",
    "Put the page's number in the address, or narrow the list with the site's filters",
)
