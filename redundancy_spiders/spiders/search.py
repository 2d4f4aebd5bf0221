"""The spider that gets records from behind a search form."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.job import kept
from redundancy_spiders.crawling.lists import WALK, Lists, sending
from redundancy_spiders.crawling.outcome import page_examined
from redundancy_spiders.crawling.reading import SentPage, why_unread
from redundancy_spiders.errors import UserError
from redundancy_spiders.forms.finding import is_search, search_button
from redundancy_spiders.forms.model import Form, Submission, forms_of
from redundancy_spiders.forms.planning import SearchPlan
from redundancy_spiders.forms.queries import read_queries
from redundancy_spiders.items import RECORD, Row, RowOrder, find_records
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination.turns import Turn
from redundancy_spiders.sites.pagination.walk import Walk
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.spiders.joining import JoiningSpider
from redundancy_spiders.tables.domains.loading import built_in_domains, domain_folder, load_domain
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.wrappers.engine import record_nodes
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.identity import Keys, result_keys
from redundancy_spiders.wrappers.model import Wrapper

logger = logging.getLogger(__name__)

MAX_PAGES = 20
MAX_KNOWN_QUERIES = 100
_FAILED_TRIALS = 3


class _Step(NamedTuple):
    """Which page of which search a request is for."""

    search: int
    page: int = 1
    shown: Keys = frozenset()
    """The records on the search's earlier pages."""


@dataclass
class _Progress:
    """What a paused crawl needs to go on."""

    wrapper: Wrapper
    searches: list[Submission]
    seen: set[bytes] = field(default_factory=set)


class SearchSpider(JoiningSpider):
    """Fills in a page's search form, and gives each record of the results once.

    It makes one request at a time, since many sites keep the current search in the session.
    """

    name = "search"
    # With the search in the session, one URL serves them all. Each answer leads to the next
    # request, so one that was dropped as a duplicate would end the crawl.
    custom_settings = {"DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter"}
    _progress: _Progress

    def __init__(
        self,
        domain: str | None = None,
        queries: str | None = None,
        wrapper: str | None = None,
        max_queries: str | int | None = None,
        max_pages: str | int = MAX_PAGES,
        **arguments: Any,
    ) -> None:
        super().__init__(**arguments)
        if not isinstance(self.source, LiveSite):
            raise UserError(
                f"{self.location} is stored, so it cannot answer a search. Give the URL of the "
                "form's page, or use `scrapy train` and `scrapy crawl site` on the result pages."
            )
        self.wrapper = _result_wrapper(wrapper) if wrapper else None
        self._queries = read_queries(Path(queries).expanduser()) if queries else []
        self._domains = self._possible_domains(domain)
        self._max_pages = _positive("max_pages", max_pages)
        default = len(self._queries) or MAX_KNOWN_QUERIES
        self._max_queries = _positive(
            "max_queries", default if max_queries is None else max_queries
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        kwargs.setdefault("wrapper", crawler.settings["WRAPPER"])
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._page_lost, misses.page_lost)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        paused: _Progress | None = getattr(self, "state", {}).get("search")
        self._progress = kept(self, "search", paused or await self._prepare())
        self.wrapper = self._progress.wrapper
        if not paused:  # Otherwise the job's queue holds what is next.
            for request in self._search(0):
                yield request

    async def parse_results(self, response: Response, step: _Step) -> AsyncIterator[Any]:
        walk = _walk_of(response.meta, response.url, step)
        if not (page := await self.read(response)):
            walk = self._lists.past(walk, why_unread(response))
        else:
            records = self._records(page, step)
            seen = self._progress.seen
            for item, keys in records:
                if keys.isdisjoint(seen):
                    yield self.join_with_page(Row(item, RowOrder(len(seen))))
                else:
                    self.crawler.stats.inc_value("search/repeated_records")
                seen |= keys
            # Past the last page, some sites show it again, or the first.
            is_new = any(keys.isdisjoint(step.shown) for _, keys in records)
            step = step._replace(shown=step.shown.union(*(keys for _, keys in records)))
            nodes, search = record_nodes(self._progress.wrapper, page), self._search_of(step)
            answer = SentPage.of(response, page)
            walk = self._lists.after(walk, answer, nodes, is_new * len(nodes), [search.url])
        for request in self._go_on(walk, step):
            yield request

    def search_failed(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        step: _Step = request.cb_kwargs["step"]
        missed = misses.of_exception(failure.value or Exception())
        if step.page > 1 and missed.reason is not misses.MissReason.NO_ROBOTS:
            walk = _walk_of(request.meta, request.url, step)
            return self._go_on(self._lists.past(walk, missed), step)
        put_off = self.download_failed(failure)
        return iter([put_off]) if put_off else self._search(step.search + 1)

    def closed(self, reason: str) -> None:
        if short := self.crawler.stats.get_value("search/short"):
            logger.warning(
                "%d of the searches gave fewer rows than the site states. Give narrower queries.",
                short,
            )
        if cut := self.crawler.stats.get_value("search/cut_short"):
            logger.warning(
                "%d of the searches had more pages than the %d read. Raise -a max_pages.",
                cut,
                self._max_pages,
            )

    def _possible_domains(self, given: str | None) -> list[Domain]:
        if given:
            return [load_domain(given)]
        if not self.wrapper:
            return list(map(load_domain, built_in_domains()))
        if domain_folder(self.wrapper.domain):
            return [load_domain(self.wrapper.domain)]
        if not self._queries:
            raise UserError(
                f"The wrapper's domain, {self.wrapper.domain}, is not built in, so there is "
                "nothing to search for. Add -a domain=FOLDER or -a queries=FILE."
            )
        return [Domain(self.wrapper.domain, {n: Attribute(n) for n in self.wrapper.attributes})]

    async def _prepare(self) -> _Progress:
        """Find the form, learn a wrapper if none is given, and list the searches to make."""
        plan = SearchPlan(await self._search_forms(), self._queries)
        wrapper, domains, fruitless = self.wrapper, self._domains, set[Submission]()
        if wrapper is None:
            trials = islice(plan.searches(domains), self._max_queries)
            domain, wrapper, fruitless = await self._learn(trials)
            domains = [domain]
        searches = list(islice(plan.searches(domains), self._max_queries + 1))
        if len(searches) > self._max_queries:
            logger.warning(
                "Only the first %d searches are made. Raise -a max_queries.", self._max_queries
            )
        for query in plan.refused:
            logger.warning(
                "The form does not offer %s, which is left out.", " ".join(query.values())
            )
        return _Progress(wrapper, [s for s in searches[: self._max_queries] if s not in fruitless])

    async def _search_forms(self) -> list[Form]:
        url = self.start_urls[0]
        if not (sent := await self.fetch(url, **sending(Submission(url)))):
            raise UserError(self.obstacle() or f"{url} gave no page. Check the address.")
        forms = forms_of(sent.page, sent.html, sent.encoding)
        searching = [form for form in forms if is_search(form)]
        if usable := [f for f in searching if self._may_request(f.action(search_button(f)))]:
            return usable
        if searching:
            cause = "has a search form, but it leads off the site or to an excluded URL"
        elif forms:
            cause = "has no form that is plainly for searching, and no other is ever submitted"
        else:
            cause = "has no form"
        raise UserError(
            self.obstacle() or f"{url} {cause}. Give the page of the site's own search."
        )

    async def _learn(
        self, searches: Iterable[Submission]
    ) -> tuple[Domain, Wrapper, set[Submission]]:
        """The domain and wrapper from trial searches, and those of them that found nothing."""
        # Scrapy imports every spider on each call, and few calls need a method.
        from redundancy_spiders.forms.learning import TrialSearches
        from redundancy_spiders.learning.training.sites import name_and_location
        from redundancy_spiders.learning.training.types import with_types_settled

        trials, pages = TrialSearches(self._domains), {}
        for number, search in enumerate(searches, start=1):
            if sent := await self.fetch(search.url, **sending(search)):
                pages[search] = sent.page
                trials.add(sent.page)
            if trials.are_enough or (not pages and number >= _FAILED_TRIALS and self.obstacle()):
                break
        if not pages:
            raise UserError(self.obstacle() or "No search was answered. Try the form in a browser.")
        site, _ = name_and_location(self.location, self._domains[0])
        domain, wrapper = trials.learn(site)
        fruitless = {search for search, page in pages.items() if not record_nodes(wrapper, page)}
        return domain, with_types_settled(wrapper, list(pages.values()), domain), fruitless

    def _search(self, number: int) -> Iterator[Request]:
        """The request that starts a search. There is none after the last."""
        for search in self._progress.searches[number : number + 1]:
            yield self._request(search, _Step(number))

    def _go_on(self, walk: Walk, step: _Step) -> Iterator[Request]:
        """The request for a search's next page, or else for the next search."""
        if walk.page:
            self._lists.report(walk)
        self.crawler.stats.inc_value("search/short", walk.is_over and walk.short())
        if walk.is_over:
            yield from self._search(step.search + 1)
        elif step.page >= self._max_pages:
            self.crawler.stats.inc_value("search/cut_short")
            yield from self._search(step.search + 1)
        else:
            options = self._lists.options(walk)
            options["meta"]["dont_extract"] = True
            yield self._request(
                Submission(walk.turn.url), step._replace(page=step.page + 1), options
            )

    def _search_of(self, step: _Step) -> Submission:
        return self._progress.searches[step.search]

    @cached_property
    def _lists(self) -> Lists:
        return Lists(self.crawler, is_search=True)

    def _records(self, page: Page, step: _Step) -> list[tuple[dict[str, Any], Keys]]:
        """An item for each of a page's records, with the keys by which it is known again."""
        wrapper = self._progress.wrapper
        if not wrapper.records or not (found := find_records(wrapper, page)):
            return []
        self.crawler.signals.send_catch_log(page_examined, url=page.url, has_records=True)
        items, nodes = [{RECORD: each} for each in found], [each.node for each in found]
        links = [without_session(wrapper.records.link_of(page, n) or "") for n in nodes]
        asked = parse_qsl(urlsplit(page.url).query, keep_blank_values=True)
        sent = {*self._search_of(step).fields, *asked}
        return list(zip(items, result_keys(zip(links, nodes, strict=True), sent), strict=True))

    def _request(
        self, search: Submission, step: _Step, options: dict[str, Any] | None = None
    ) -> Request:
        options = options or sending(search) | {"meta": {"dont_extract": True}}
        return self.request(
            search.url,
            callback=self.parse_results,
            errback=self.search_failed,
            cb_kwargs={"step": step},
            **options,
        )

    def _may_request(self, url: str) -> bool:
        return self.in_source(url) and self.scope.wants(url) and not urls.logs_out(url)

    def _page_lost(self) -> None:
        self.crawler.stats.inc_value("pages/lost")


def _walk_of(meta: dict[str, Any], url: str, step: _Step) -> Walk:
    walk: Walk = meta.get(WALK) or Walk(Turn(url), page=step.page - 1)
    return walk


def _result_wrapper(path: str) -> Wrapper:
    wrapper = load_wrapper(path)
    if not wrapper.records:
        raise UserError(
            f"{path} is for pages that show one record, and results list many. Leave it out, or "
            "train one on result pages."
        )
    return wrapper


def _positive(name: str, given: str | int) -> int:
    if not str(given).strip().isdecimal() or int(given) < 1:
        raise UserError(f"{name} is {given}, which is no count. Give a whole number from 1 up.")
    return int(given)
