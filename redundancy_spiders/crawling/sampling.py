"""Running a training: a crawler for each live site, all in one run of the reactor."""

from __future__ import annotations

import asyncio
import gc
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import Spider
from scrapy.settings import Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import data_path

from redundancy_spiders.crawling.accounts import account_cache
from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.crawling.configuration import add_component, override
from redundancy_spiders.crawling.remembering import Responses
from redundancy_spiders.crawling.scope import CrawlScope
from redundancy_spiders.domains.model import Domain
from redundancy_spiders.errors import UserError
from redundancy_spiders.methods.base import Failed
from redundancy_spiders.report.progress import ProgressDisplay
from redundancy_spiders.report.terminal import print_cache_age
from redundancy_spiders.sampling.cache import SampleCache
from redundancy_spiders.sampling.sampler import Sampler
from redundancy_spiders.sampling.survey import read_stored
from redundancy_spiders.sources import Archive, LiveSite
from redundancy_spiders.training.following import (
    LINKED,
    Following,
    LinkedSampler,
    learn_lists,
    why_unjoined,
)
from redundancy_spiders.training.sites import TrainingSite
from redundancy_spiders.training.trainer import Options, Trained, Training
from redundancy_spiders.wrappers.model import Wrapper

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_PAGES_FOR_A_PREVIEW = 19
"""With robots.txt, a live list and its records' own pages are shown within 20 requests."""
_ONLY_FOR_A_CRAWL: dict[str, Any] = {
    **dict.fromkeys(("JOBDIR", "STORE", "REDIS_URL", "WRAPPER")),
    **dict.fromkeys(("CLOSESPIDER_ITEMCOUNT", "CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_TIMEOUT"), 0),
    "FEEDS": {},
}


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Learning makes millions of objects and frees few. Collecting took a fifth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)


class Fetching(NamedTuple):
    """How live sites are fetched."""

    command: FetchingCommand
    spider: type[Spider]
    arguments: Mapping[str, str]
    """The user's `-a` arguments."""
    fresh: bool
    responses: Responses | None = None
    """Where the responses are kept, if a crawl is to follow."""


class TrainingRun:
    def __init__(
        self,
        sites: Sequence[TrainingSite],
        domain: Domain,
        options: Options,
        fetching: Fetching,
        progress: ProgressDisplay | None = None,
    ) -> None:
        self._sites, self._domain, self._options = sites, domain, options
        self._fetching = fetching
        self._responses = fetching.responses or Responses()
        self._progress = progress or ProgressDisplay()
        self._caches = {
            site: self._cache(site) for site in sites if not isinstance(site.source, Archive)
        }
        self._obstacles: dict[TrainingSite, str] = {}
        self._progress.stop()
        for site, cache in self._caches.items():
            if cache.age is not None:
                print_cache_age(site.name, cache.age)
        for site in sites:
            self._progress.show(site.name, "reading the first page")

    @cached_property
    def training(self) -> Training:
        return Training(self._sites, self._domain, self._options, self._progress.show)

    def learn(self, earlier: Mapping[str, Wrapper]) -> dict[str, Trained | Failed]:
        """Sample the sites, and give an outcome for each."""
        if self._caches:
            with self._progress.shown():
                return self._fetching.command.run_reactor(lambda: self.learn_async(earlier))
        with self._progress.shown(), _seldom_collecting():
            self.training.sample_stored()
            outcomes, followings = learn_lists(self.training, earlier)
            return self._outcomes(outcomes, followings, self._linked(followings))

    async def learn_async(self, earlier: Mapping[str, Wrapper]) -> dict[str, Trained | Failed]:
        """The same in a reactor that has more to do, since it can be run only once."""
        self._progress.start()
        await self._sample()
        # In a thread, so that Ctrl-C is heard.
        with _seldom_collecting():
            outcomes, followings = await asyncio.to_thread(learn_lists, self.training, earlier)
        linked = self._linked(followings)
        await asyncio.gather(*(self._crawl(s, linked[s]) for s in linked if linked[s].wanted()))
        return await asyncio.to_thread(self._outcomes, outcomes, followings, linked)

    def _linked(self, followings: Mapping[TrainingSite, Following]) -> dict[TrainingSite, Sampler]:
        """For each list, a sampler of its records' own pages. Stored ones are read at once."""
        samplers: dict[TrainingSite, Sampler] = {}
        for site, following in followings.items():
            self._progress.show(site.name, "learning from the records' own pages")
            links = filter(_is_readable(site), following.links())
            sampler = LinkedSampler(list(islice(links, self._most_linked(site))), self._domain)
            while isinstance(site.source, Archive) and (urls := sampler.wanted()):
                for url in urls:
                    sampler.offer(url, read_stored(site.source, url))
            samplers[site] = sampler
        return samplers

    def _most_linked(self, site: TrainingSite) -> int:
        sampler = self.training.samplers[site]
        is_awaited = sampler.takes_one_list and site in self._caches
        usual = _PAGES_FOR_A_PREVIEW - len(sampler.read) if is_awaited else LINKED
        return self._options.size or usual

    def _outcomes(
        self,
        outcomes: dict[str, Trained | Failed],
        followings: Mapping[TrainingSite, Following],
        linked: Mapping[TrainingSite, Sampler],
    ) -> dict[str, Trained | Failed]:
        """Where fetching is to blame for a failure, it says so."""
        for site, following in followings.items():
            outcomes[site.name] = following.learn(self.training.method, linked[site], site.labels)
        self._progress.stop()
        for site in self._sites if self._options.follow else ():
            if cause := why_unjoined(outcomes[site.name], linked.get(site)):
                print(f"{site.name}: --follow adds no column. {cause}", file=sys.stderr)
        for site, cache in self._caches.items():
            obstacle, sampler = self._obstacles.get(site), self.training.samplers[site]
            has_details = any(each.is_convincing for each in sampler.division.details)
            if obstacle and not has_details and isinstance(outcomes[site.name], Failed):
                outcomes[site.name] = Failed(obstacle)
                continue
            try:
                cache.save()
            except UserError as error:
                print(f"{site.name}: the sample is not cached. {error}", file=sys.stderr)
        return outcomes

    def _report(self, site: TrainingSite, sampler: Sampler) -> None:
        if isinstance(sampler, LinkedSampler):
            self._progress.show(site.name, f"records' own pages read: {len(sampler.read):,}")
        else:
            self.training.report(site)

    def _cache(self, site: TrainingSite) -> SampleCache:
        fetching, location = self._fetching, site.location or ""
        return sample_cache(location, fetching.command.settings, fetching.arguments, fetching.fresh)

    async def _sample(self) -> None:
        sites = list(self._caches)
        while True:
            self.training.read_stored()
            await asyncio.gather(*(self._crawl(s, self.training.samplers[s]) for s in sites))
            if not self.training.widen():
                return
            sites = [site for site in self._caches if self.training.samplers[site].wanted()]

    async def _crawl(self, site: TrainingSite, sampler: Sampler) -> None:
        process = self._fetching.command.crawler_process
        crawler = process.create_crawler(self._fetching.spider)
        override(crawler.settings, _ONLY_FOR_A_CRAWL)
        # A sample gives no item, which the verdict on a crawl would call a failure.
        add_component(
            crawler.settings, "EXTENSIONS", "redundancy_spiders.crawling.outcome.Outcome", None
        )
        self._responses.share_with(crawler, adds=True)
        arguments: dict[str, Any] = {
            **self._fetching.arguments,
            "source": site.location,
            "allow": site.allow,
            "deny": site.deny,
            "sampler": sampler,
            "cache": self._caches[site],
            "seed_urls": self.training.seed_urls,
            "on_round": lambda: self._report(site, sampler),
        }
        try:
            await process.crawl(crawler, **arguments)
        except UserError as error:  # Such as cookies that are for another of the sites.
            self._obstacles[site] = str(error)
            return
        spider: Any = crawler.spider
        if spider.error:
            raise spider.error
        if obstacle := spider.obstacle():
            self._obstacles[site] = obstacle


def sample_cache(
    location: str, settings: Settings, arguments: Mapping[str, str], fresh: bool = False
) -> SampleCache:
    is_rendered = settings.getbool("PLAYWRIGHT_ENABLED")
    return account_cache(_cache_folder(), location, arguments, is_rendered, fresh)


def _is_readable(site: TrainingSite) -> Callable[[str], bool]:
    """Whether a crawl would request a record's link."""
    source = site.source
    if isinstance(source, Archive):
        scope = CrawlScope((), (), site.deny)
        return lambda url: url in source and scope.lets_rows_lead_to(url)
    scope = CrawlScope(
        [source.start_url] if isinstance(source, LiveSite) else source.urls, (), site.deny
    )
    return lambda url: scope.is_on_site(url) and scope.lets_rows_lead_to(url)


def _cache_folder() -> Path:
    """Beside Scrapy's own data. An installed command has settings, but no project folder."""
    return Path(data_path("samples")) if closest_scrapy_cfg() else Path(".scrapy", "samples")
