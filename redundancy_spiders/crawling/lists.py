"""A spider's walk through a list: what each answer means for it, and what to request next."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from scrapy.crawler import Crawler

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.outcome import LEFT_AT, SHORTFALL, STATED_TOTAL
from redundancy_spiders.crawling.reading import (
    FRAME,
    MAY_BE_JSON,
    UNCOUNTED,
    SentPage,
)
from redundancy_spiders.forms.model import Submission, forms_of
from redundancy_spiders.forms.pagination import may_be_pressed, next_submissions
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.links import next_links, with_encoded_query
from redundancy_spiders.sites.pagination import api, batches, controls, envelope_of, surroundings
from redundancy_spiders.sites.pagination.headers import relations
from redundancy_spiders.sites.pagination.numbers import path_of
from redundancy_spiders.sites.pagination.totals import Stated, stated_on
from redundancy_spiders.sites.pagination.turns import Certainty, Turn
from redundancy_spiders.sites.pagination.walk import Gap, ListPage, Loss, Walk
from redundancy_spiders.sites.sources.passwords import without_password

WALK = "walk"
"""The meta key of a request for a list's page."""

_LONGEST_QUOTE = 100
_BROKEN_FOR_GOOD = "Try again later, or leave that page out with -a deny=PATTERN"
_SHORT = Loss(
    "no page leads to the rest",
    "Narrow the list with the site's filters, and take it in parts. "
    "If the site's figure is wrong, add -s CHECK_STATED_TOTAL=0",
)


class Lists:
    """Carries a `Walk` on, within the bounds of a crawl."""

    def __init__(
        self,
        crawler: Crawler,
        is_new_turn: Callable[[Turn], bool] = lambda _: True,
        is_search: bool = False,
    ) -> None:
        """Sites cut searches short, and a browser would lack their session."""
        self._is_search = is_search
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._is_new_turn = is_new_turn
        self._is_stored = self._spider.archive is not None
        self._checks_total = not self._is_stored and crawler.settings.getbool(
            "CHECK_STATED_TOTAL", True
        )

    def after(
        self,
        walk: Walk,
        answer: SentPage,
        records: Sequence[Element] | None,
        new_rows: int,
        results: Sequence[str] = (),
    ) -> Walk:
        """The walk after a page. `records` is None in a sample, which has no wrapper yet.

        `new_rows` is 0 for a repeat. `results` are other URLs that are known to show the list.
        """
        try:
            if answer.page.is_json:
                shown = self._json_page(walk, answer, records, new_rows)
            else:
                shown = self._html_page(walk, answer, records, new_rows, results)
        except Missed as missed:
            return self.past(walk, missed)
        if not self._checks_total:
            shown = shown._replace(
                stated=Stated(has_more=shown.stated.has_more if shown.is_json else None)
            )
        elif self._is_search and not shown.is_json:
            shown = shown._replace(stated=shown.stated._replace(has_more=None), parts=())
        return self._admitted(walk.after(shown))

    def past(self, walk: Walk, missed: Missed) -> Walk:
        """The walk after a turn that gave no page of the list."""
        return self._admitted(self._without_page(walk, missed))

    def options(self, walk: Walk, before: Page | None = None) -> dict[str, Any]:
        """Those of the request for a walk's turn. A batch will be shown in the page `before`."""
        turn = walk.turn
        meta: dict[str, Any] = {WALK: walk, UNCOUNTED: True, MAY_BE_JSON: walk.is_in_json}
        if before and not before.is_json and not turn.presses and turn.body is None:
            meta[FRAME] = batches.frame_of(before)
        return sending(turn) | {"meta": meta}

    def report(self, walk: Walk) -> None:
        """Tell the summary how long the list is, and the verdict if it has ended too soon."""
        stats = self._crawler.stats
        if walk.total and not self._is_search:
            stats.set_value(STATED_TOTAL, walk.total)
        is_short = walk.is_over and walk.short() and not self._is_search
        if (loss := walk.loss or (_SHORT if is_short else None)) and not stats.get_value(SHORTFALL):
            if walk.total and walk.total > walk.rows:
                got = f"{walk.rows:,} of the {walk.total:,} rows that the site states"
            elif walk.stated.pages and walk.stated.pages > walk.page and walk.is_from_start:
                got = f"{walk.page:,} of the {walk.stated.pages:,} pages that the site states"
            else:
                got = f"{walk.rows:,} rows, but not the end of the list"
            stats.set_value(SHORTFALL, f"Got {got}: {loss.cause}. {loss.advice or _SHORT.advice}.")

    def _json_page(
        self, walk: Walk, answer: SentPage, records: Sequence[Element] | None, new_rows: int
    ) -> ListPage:
        envelope = envelope_of(answer.page, None if records is None else len(records))
        if not envelope.size and (error := envelope.error):
            raise Missed(MissReason.ERROR_REPLY, ascii(error[:_LONGEST_QUOTE])[1:-1])
        if not envelope.size and walk.pages and len(envelope.records) > 1 and not envelope.is_empty:
            raise Missed(MissReason.NO_LIST)
        asked = walk.turn._replace(url=answer.page.url)
        stated, turns = api.read(asked, envelope, answer.headers)
        turns = [
            turn._replace(url=self._plain(self._at_home(turn.url, asked.url))) for turn in turns
        ]
        rows = envelope.size if records is None or not new_rows else new_rows
        return ListPage(rows, bool(new_rows), turns, stated, is_json=True)

    def _html_page(
        self,
        walk: Walk,
        answer: SentPage,
        records: Sequence[Element] | None,
        new_rows: int,
        results: Sequence[str],
    ) -> ListPage:
        page = answer.page
        if walk.is_in_json:
            raise Missed(MissReason.NO_LIST)
        if records is None:
            return ListPage(1, bool(new_rows), self._html_turns(walk, answer, (), ()))
        if not records:
            is_named = walk.turn.certainty is Certainty.NAMED
            leads_elsewhere = not is_named and not surroundings.is_a_notice(page)
            is_empty = surroundings.shows_an_empty_list(page, walk.holder)
            is_unused_letter = not walk.page and surroundings.letters(page)
            if walk.pages and not (is_empty or is_unused_letter or leads_elsewhere):
                raise Missed(MissReason.NO_LIST)
            self._crawler.stats.set_value("losses/doubt", f"{page.url} shows no record")
            return ListPage(0, False)
        if not new_rows:
            return ListPage(len(records), False)
        stated = stated_on(page, records)
        turns = self._html_turns(walk, answer, records, [page.url, *results])
        # A list that came this far by links has ended with them.
        may_press = not (self._is_search or self._is_stored) and (
            not walk.page or walk.turn.presses
        )
        if may_press and not turns and surroundings.offers_page(page, records, walk.page + 1):
            stated = stated._replace(has_more=True)
        if may_press:
            turns += self._presses(walk, answer, records, stated, turns, walk.rows + new_rows)
        parts = [] if walk.pages else surroundings.other_parts(page, records)
        letters = [Turn(self._plain(with_encoded_query(url, answer.encoding))) for url in parts]
        return ListPage(new_rows, True, turns, stated, letters, surroundings.holder_of(records))

    def _html_turns(
        self, walk: Walk, answer: SentPage, records: Sequence[Element], results: Sequence[str]
    ) -> list[Turn]:
        """The best link if it plainly turns the page, else the best form, else any "Next"."""
        page, header, number = answer.page, answer.headers.get("link", ""), walk.page + 1
        links = []
        for url in next_links(page, answer.encoding, header, number):
            is_sure = controls.continues(page, url) or "next" in relations(header)
            if path_of(url) == path_of(page.url):
                url = self._at_home(url, page.url)
            if is_sure or not self._refusal(url):
                is_named = (is_sure or walk.page > 0) and not batches.is_counted_on(page)
                certainty = Certainty.NAMED if is_named else Certainty.LIKELY
                links.append(Turn(self._plain(url), certainty=certainty))
        links.sort(key=lambda turn: self._refusal(turn.url) is not None)
        if self._is_stored or (links and links[0].certainty is Certainty.NAMED):
            return links[:1]
        has_form = page.root.find(".//form") is not None and not walk.turn.presses
        forms = forms_of(page, answer.html, answer.encoding) if has_form else []
        ways = next_submissions(page, number, forms, results) if forms else []
        return [Turn(way.url, way.body, way.content_type) for way in ways[:1]] or links[:1]

    def _presses(
        self,
        walk: Walk,
        answer: SentPage,
        records: Sequence[Element],
        stated: Stated,
        turns: Sequence[Turn],
        rows: int,
    ) -> list[Turn]:
        """The browser's turn, where a script goes on with the list at a press or on scrolling."""
        page, turn = answer.page, walk.turn
        is_all = stated.has_more is False or (stated.total or rows + 1) <= rows
        if is_all:
            return []
        batch_urls = {url for _, url in controls.batch_controls(page)}  # They may give bare data.
        if any(each.certainty is Certainty.NAMED and each.url not in batch_urls for each in turns):
            return []
        button = surroundings.scripted_control(page, records, walk.page + 1)
        if button is not None and not may_be_pressed(button, forms_of(page, answer.html)):
            return []
        if button is None and not (stated.has_more or stated.total or turn.presses):
            return []
        certainty = Certainty.GUESSED if button is None and not turn.presses else Certainty.NAMED
        return [turn._replace(certainty=certainty, presses=turn.presses + 1)]

    def _admitted(self, walk: Walk) -> Walk:
        """The walk at its next turn that may be requested."""
        while not walk.is_over:
            lacks_browser = walk.turn.presses and not find_spec("playwright")
            if (
                reason := MissReason.NEEDS_BROWSER
                if lacks_browser
                else self._refusal(walk.turn.url)
            ):
                walk = self._without_page(walk, Missed(reason))
            elif not self._is_new_turn(walk.turn):
                walk = walk.after(ListPage(1, is_new=False))
            else:
                break
        return walk

    def _refusal(self, url: str) -> MissReason | None:
        if not self._spider.in_source(url):
            return MissReason.NEXT_OFF_SITE
        if not self._spider.scope.wants(url):
            return MissReason.UNWANTED
        if urls.names_a_file(url):
            return MissReason.NOT_A_PAGE
        return MissReason.ACTS if self._spider.scope.acts(url) else None

    def _without_page(self, walk: Walk, missed: Missed) -> Walk:
        reason, url = missed.reason, walk.turn.url
        is_unsaved = self._is_stored and reason is not MissReason.UNREADABLE
        if reason is MissReason.UNWANTED or is_unsaved:
            self._crawler.stats.set_value(LEFT_AT, url)
            return walk.leaving()
        if missed.status in misses.NO_SUCH_PAGE or reason is MissReason.NOT_A_PAGE:
            gap = Gap.ABSENT
            self._crawler.stats.set_value("losses/doubt", f"{url} shows no record")
        elif reason in (MissReason.NOT_FOUND, MissReason.ERROR_REPLY, MissReason.ROBOTS):
            gap = Gap.REFUSED
        else:
            gap = Gap.FAILED
        loss = Loss(f"{url} was {missed}", reason.advice)
        if reason is MissReason.NOT_FOUND:
            loss = Loss(f"{url} was answered with {missed.detail}", _BROKEN_FOR_GOOD)
        after = walk.without_page(gap, loss)
        if after.loss and not walk.loss and walk.turn.certainty is not Certainty.GUESSED:
            misses.count(self._crawler, url, missed)
        return after

    def _plain(self, url: str) -> str:
        keys = self._spider.credentials.address_keys
        return keys.taken_from(without_session(without_password(url)))

    def _at_home(self, url: str, page_url: str) -> str:
        """A program behind a proxy names its own host. The page is then sought on the user's."""
        if self._spider.in_source(url) or not urls.site_of(url):
            return url
        home = urlsplit(page_url)
        return urlsplit(url)._replace(scheme=home.scheme, netloc=home.netloc).geturl()


def sending(way: Turn | Submission) -> dict[str, Any]:
    """The options of a request that sends this."""
    return {
        "method": "GET" if way.body is None else "POST",
        "body": way.body,
        "headers": {"Content-Type": way.content_type} if way.content_type else None,
    }
