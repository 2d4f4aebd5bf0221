"""`Scraper`: all that a front can do with a site."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Self

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods.base import Failed
from redundancy_spiders.learning.sampling.sampler import Kind
from redundancy_spiders.learning.training.correcting.fixing import Correction, read_correction
from redundancy_spiders.learning.training.correcting.kept import KeptSample
from redundancy_spiders.learning.training.correcting.knowledge import known_domain
from redundancy_spiders.learning.training.correcting.repair import WrapperComparison
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.sites import (
    TrainingSite,
    name_and_location,
    open_site,
    title_of,
    with_corrected_pages,
)
from redundancy_spiders.learning.training.trainer import Options
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper import correcting, saved
from redundancy_spiders.scraper.columns import with_findings
from redundancy_spiders.scraper.correcting import Corrected, Value
from redundancy_spiders.scraper.crawls import crawled_rows, run_crawl
from redundancy_spiders.scraper.draft import Draft
from redundancy_spiders.scraper.fetchers.interface import Crawl, CrawlOrder, Fetcher
from redundancy_spiders.scraper.files import (
    back_up,
    content_of,
    with_own_work,
)
from redundancy_spiders.scraper.frames import frame_of
from redundancy_spiders.scraper.inputs import (
    Columns,
    Location,
    Seeds,
    check_count,
    child_fetcher,
    domain_of,
    several,
    spelled_columns,
)
from redundancy_spiders.scraper.learning import Learning, TrainingRun
from redundancy_spiders.scraper.progress import OnProgress, ignore
from redundancy_spiders.scraper.replacing import Destination, in_own_table, in_place_of, list_of
from redundancy_spiders.scraper.reshaping import as_learned, reshaped, succeeds
from redundancy_spiders.scraper.sample import Sample
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.model import Wrapper

if TYPE_CHECKING:
    from pandas import DataFrame

DOMAIN = "records"

_SECONDS_A_RESPONSE_SERVES = 120
"""A crawl that starts later than this after the sample asks the site for every page."""


class Scraper(Draft):
    """Make one with `learn` or `load`. Its calls block, and it serves one thread at a time."""

    def __init__(self, wrapper: Wrapper, fetcher: Fetcher) -> None:
        super().__init__(wrapper, lambda: saved.sample_of(self.wrapper, self._kept))
        self._fetcher = fetcher
        self._learning: Learning | None = None
        self._is_other_table = False

    @classmethod
    def learn(
        cls,
        location: Location,
        *,
        columns: Columns = (),
        seeds: Seeds | None = None,
        follow: bool = False,
        list_number: int | None = None,
        like: str | None = None,
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
        method: str = "auto",
        sample: int | None = None,
        budget: int | None = None,
        fresh: bool = True,
        path: Location | Callable[[TrainingSite], Path] | None = None,
        cookies: Location | None = None,
        headers: str | Mapping[str, str] | None = None,
        settings: Mapping[str, object] | None = None,
        fetcher: Fetcher | None = None,
        on_progress: OnProgress = ignore,
    ) -> Self:
        """Find the records at an address, or in a folder or file, as `scrapy table` does.

        `path` is the file that `save` will write. What the user has put in a wrapper there is kept.
        """
        for name, count in (("list_number", list_number), ("sample", sample), ("budget", budget)):
            check_count(name, count)
        domain = domain_of(DOMAIN, seeds, columns, is_open=seeds is None and not columns)
        name, address = name_and_location(os.fspath(location), domain)
        site = open_site(name, address, domain, several(allow), several(deny))
        if like and isinstance(site.source, LiveSite):
            raise UserError(f"--like is for stored sources. Write `scrapy table {like}`.")
        target = path(site) if callable(path) else Path(path) if path else None
        options = Options(
            method, sample, budget, True, like, follow, list_number, spelled_columns(columns)
        )
        fetcher = fetcher or child_fetcher(cookies, headers, settings)
        outcome = cls.train({site: target}, domain, options, fetcher, fresh, on_progress)[name]
        if isinstance(outcome, Failed):
            raise UserError(f"{site.title}: {outcome.reason}")
        return outcome

    @classmethod
    def load(
        cls,
        path: Location,
        *,
        cookies: Location | None = None,
        headers: str | Mapping[str, str] | None = None,
        settings: Mapping[str, object] | None = None,
        fetcher: Fetcher | None = None,
    ) -> Self:
        """The scraper of a wrapper's file. Its sample is the stored source, or the cached pages."""
        seen = content_of(Path(path))
        scraper = cls(load_wrapper(path), fetcher or child_fetcher(cookies, headers, settings))
        scraper.path, scraper._seen = Path(path), seen
        return scraper

    @classmethod
    def train(
        cls,
        sites: Mapping[TrainingSite, Path | None],
        domain: Domain,
        options: Options,
        fetcher: Fetcher,
        fresh: bool = True,
        on_progress: OnProgress = ignore,
    ) -> dict[str, Self | Failed]:
        """A scraper for each of several sites, which learn from each other. A path is its file."""
        inputs, number = [site.location or "" for site in sites], options.list_number
        files = {site.name: Destination.at(path, inputs, number) for site, path in sites.items()}
        whole = [with_corrected_pages(site, files[site.name].earlier) for site in sites]
        run = TrainingRun(whole, domain, options, fetcher, fresh, on_progress)
        kept = {n: as_learned(file.earlier, domain) for n, file in files.items() if file.earlier}
        learned = run.learn(kept)
        outcomes: dict[str, Self | Failed] = {}
        for given in whole:
            own_run, site, trained = run.through_api(given, learned[given.name], kept)
            if isinstance(trained, Failed):
                outcomes[site.name] = trained
                continue
            file = files[site.name]
            outcomes[site.name] = scraper = cls(trained.wrapper, fetcher)
            scraper.path, scraper._seen = file.path, file.content
            scraper._is_other_table = file.is_other_table
            learning = Learning(own_run, site, trained)
            scraper._adopt(learning, file.earlier, file.replaced(site, number))
        return outcomes

    @property
    def trained(self) -> Trained:
        """The sample's rows with the learner's runners-up and objections, under today's names."""
        wrapper, sample = self.wrapper, self.sample
        items, linked = sample.items(wrapper), sample.linked if wrapper.follow else {}
        if not self._learning:
            return Trained(wrapper, {}, items, len(sample.pages), 0, linked=linked)
        return replace(self._learning.under_names_of(wrapper), items=items, linked=linked)

    @property
    def other_kinds(self) -> list[Kind]:
        """The site's other kinds of page with records, which learning came across."""
        if not (learning := self._learning):
            return []
        return learning.run.training.samplers[learning.site].other_kinds()

    @property
    def location(self) -> str:
        """Where the site is. Only a scraper that has just learned it has its password or key."""
        known = self._learning.site.location if self._learning else self.wrapper.source.location
        return known or ""

    def fetch_sample(self) -> Self:
        """Fetch a live site's pages again, where no cache has them. The wrapper stays."""
        self.sample = saved.fetch_sample(self.wrapper, self.location, self._fetcher)
        return self

    def fetch_own_page(self, link: str) -> Page:
        """The page behind a record's link. It joins the sample, with some other records' pages."""
        if link not in self.sample.linked:
            self.sample = saved.with_own_pages(
                self.sample, self.wrapper, link, self.location, self._fetcher
            )
        return self.sample.linked[link]

    def choose_list(self, number: int, on_progress: OnProgress = ignore) -> Self:
        """Make the table from another of `lists`. Its columns are learned anew."""
        check_count("number", number)
        if self._learning:
            run, site = self._learning.run, self._learning.site
        else:
            domain, options = domain_of(DOMAIN, None, (), True), Options(from_address=True)
            run, site = self._run_again(None, domain, options, False, on_progress)
        run.training.options = run.training.options._replace(list_number=number)
        run.on_progress = on_progress
        if isinstance(trained := run.learn({})[site.name], Failed):
            raise UserError(trained.reason)
        self._is_other_table = True
        self._adopt(Learning(run, site, trained), None)
        return self

    def correct(
        self, page: Page | Location, /, *assignments: str, forget: bool = False, **values: Value
    ) -> Corrected:
        """Give the right values for one record, and have only those columns learned again.

        A new name adds a column, None says that the record has no value, and `link` tells which
        record of a list is meant. An assignment is `NAME=VALUE`, as `scrapy fix` takes it.
        """
        said = [*assignments, *correcting.assignments(values)]
        shown, others = self._pages_to_correct(page, read_correction(said, self.wrapper))
        results = []

        def change(wrapper: Wrapper) -> Wrapper:
            correction = read_correction(said, wrapper)
            pages = others(correcting.part_read_from(shown, wrapper, correction))
            results.append(correcting.corrected(wrapper, shown, pages, correction, forget))
            return results[-1].fixed.wrapper

        self.change(change)
        return results[0]

    def repair(
        self,
        location: Location | None = None,
        *,
        seeds: Sequence[Location] = (),
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
        method: str = "auto",
        sample: int | None = None,
        budget: int | None = None,
        on_progress: OnProgress = ignore,
    ) -> WrapperComparison | None:
        """Learn a redesigned site again. If there is no need, nothing changes and it gives None."""
        old = self.wrapper
        domain = known_domain(old, list(map(Path, seeds)))
        options = Options(
            method,
            sample,
            budget,
            # A table of one list stays that, and is not of the site.
            from_address=old.source.distinct,
            follow=bool(old.follow),
            columns=old.source.columns,
        )
        run, site = self._run_again(location, domain, options, True, on_progress, allow, deny)
        if isinstance(new := run.learn({old.site: old})[old.site], Failed):
            raise UserError(new.reason)
        if not (result := correcting.repaired(old, new, run.training)):
            return None
        self._adopt(Learning(run, site, result[0]), old, old)
        return result[1]

    def save(self, path: Location | None = None) -> Path:
        if self._is_other_table and self.path and path is None and with_own_work(self.path):
            back_up(self.path)  # The user's work on one list is of no use to another.
        self._is_other_table = False
        return super().save(path)

    def crawl(
        self,
        *,
        limit: int | None = None,
        source: Location | None = None,
        on_progress: OnProgress = ignore,
        stop: Event | None = None,
    ) -> DataFrame:
        """All of the site's rows, or those before `stop` was set. A failure is a `UserError`."""
        wrapper = self.wrapper
        into = partial(
            self.crawl_to, limit=limit, source=source, on_progress=on_progress, stop=stop
        )
        return frame_of(wrapper, crawled_rows(into, title_of(wrapper), on_progress, stop))

    def crawl_to(
        self,
        *feeds: Location,
        limit: int | None = None,
        source: Location | None = None,
        on_progress: OnProgress = ignore,
        stop: Event | None = None,
    ) -> Crawl:
        """Write the rows to files, as `-O` does. The result says whether the crawl failed."""
        check_count("limit", limit)
        address, responses = os.fspath(source) if source else None, b""
        if (learning := self._learning) and not address:
            address = learning.site.location  # It has the password, which the wrapper has not.
            responses = learning.run.responses.pop(learning.site, b"")
            if time.monotonic() - learning.ended > _SECONDS_A_RESPONSE_SERVES:
                responses = b""
        with self._as_file() as path:
            order = CrawlOrder(path, address, list(map(str, feeds)), limit, responses)
            return run_crawl(self._fetcher, order, title_of(self.wrapper), on_progress, stop)

    def _adopt(
        self, learning: Learning, earlier: Wrapper | None, replaced: Wrapper | None = None
    ) -> None:
        """Take a newly learned wrapper and its sample, in the shape of the earlier wrapper."""
        trained, domain = learning.trained, learning.run.training.domain
        self._learning = learning
        self.sample = sample = Sample(list(trained.items), trained.linked)
        new, options = with_findings(trained, sample), learning.run.training.options
        new = (
            in_place_of(new, replaced)
            if replaced
            else in_own_table(new, learning.site, domain, options)
        )

        def change(present: Wrapper) -> Wrapper:
            if present.corrections and present.corrections != (earlier and earlier.corrections):
                raise UserError("Learn again, so that its corrections are kept.")
            is_same_list = list_of(new) == list_of(present)
            return reshaped(new, present, sample, domain) if is_same_list else new

        self._wrapper = reshaped(new, earlier, sample, domain) if earlier else new
        if earlier and earlier.shape and not replaced and not succeeds(self._wrapper, earlier):
            self._wrapper, self._is_other_table = new, True
        self._unsaved.append(change)

    def _run_again(
        self,
        location: Location | None,
        domain: Domain,
        options: Options,
        fresh: bool,
        on_progress: OnProgress,
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
    ) -> tuple[TrainingRun, TrainingSite]:
        old, origin = self.wrapper, self.wrapper.source
        if not (address := os.fspath(location) if location else self.location):
            raise UserError("The wrapper does not say where its site is. Add the LOCATION.")
        patterns = several(allow) or origin.allow, several(deny) or origin.deny
        site = with_corrected_pages(open_site(old.site, address, domain, *patterns), old)
        return TrainingRun([site], domain, options, self._fetcher, fresh, on_progress), site

    @cached_property
    def _kept(self) -> KeptSample:
        return saved.kept_sample(self.wrapper, self._fetcher)

    def _pages_to_correct(
        self, page: Page | Location, correction: Correction
    ) -> tuple[Page, Callable[[Wrapper], Sequence[Page]]]:
        """The page that is meant, and the others that a wrapper's new rules are to be tried on."""
        if isinstance(page, Page) or self._has_sample:
            lists, own_pages = self.sample.pages, list(self.sample.linked.values())
            shown = page if isinstance(page, Page) else self.sample.page_at(os.fspath(page))
            if shown:
                return shown, lambda part: lists if part.records or not own_pages else own_pages
        assert not isinstance(page, Page)
        kept = saved.kept_sample(self.wrapper, self._fetcher, os.fspath(page))
        return saved.page_to_correct(os.fspath(page), kept, correction, self._fetcher), kept.pages
