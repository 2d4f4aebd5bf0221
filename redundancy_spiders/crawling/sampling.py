"""Running a training: a crawler for each live site, all in one run of the reactor."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import Spider
from scrapy.settings import Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import data_path

from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.domains.model import Domain
from redundancy_spiders.errors import UserError
from redundancy_spiders.methods.base import Failed
from redundancy_spiders.report.terminal import Bars, print_cache_age, progress_bars, say
from redundancy_spiders.sources import Archive
from redundancy_spiders.training.cache import SampleCache
from redundancy_spiders.training.sites import Site, lasting_location
from redundancy_spiders.training.trainer import Options, Trained, Training
from redundancy_spiders.wrappers.model import Wrapper


class Fetching(NamedTuple):
    """How live sites are fetched."""

    command: FetchingCommand
    spider: type[Spider]
    arguments: Mapping[str, str]
    """The user's `-a` arguments."""
    fresh: bool


class TrainingRun:
    def __init__(
        self, sites: Sequence[Site], domain: Domain, options: Options, fetching: Fetching
    ) -> None:
        """Sample the sites."""
        self._fetching = fetching
        self._caches = {
            site: self._cache(site) for site in sites if not isinstance(site.source, Archive)
        }
        self._obstacles: dict[Site, str] = {}
        for site, cache in self._caches.items():
            if cache.age is not None:
                print_cache_age(site.name, cache.age)
        with progress_bars() as bars:
            self.training = Training(sites, domain, options, bars.show)
            if self._caches:
                fetching.command.run_reactor(lambda: self._sample(bars))
            else:
                self.training.sample_stored()

    def learn(self, earlier: Mapping[str, Wrapper]) -> dict[str, Trained | Failed]:
        """An outcome for each site. Where fetching is to blame for a failure, it says so."""
        outcomes = self.training.learn(earlier)
        for site, cache in self._caches.items():
            obstacle, sampler = self._obstacles.get(site), self.training.samplers[site]
            has_details = any(each.is_convincing for each in sampler.division.details)
            if obstacle and not has_details and isinstance(outcomes[site.name], Failed):
                outcomes[site.name] = Failed(obstacle)
                continue
            try:
                cache.save()
            except UserError as error:
                say(f"{site.name}: the sample is not cached. {error}")
        return outcomes

    def _cache(self, site: Site) -> SampleCache:
        fetching, location = self._fetching, site.location or ""
        return sample_cache(location, fetching.command.settings, fetching.arguments, fetching.fresh)

    async def _sample(self, bars: Bars) -> None:
        sites = list(self._caches)
        while True:
            self.training.read_stored()
            await asyncio.gather(*(self._crawl(site, bars) for site in sites))
            if not self.training.widen():
                return
            sites = [site for site in self._caches if self.training.samplers[site].wanted()]

    async def _crawl(self, site: Site, bars: Bars) -> None:
        sampler, process = self.training.samplers[site], self._fetching.command.crawler_process
        budget = sampler.quotas.budget
        crawler = process.create_crawler(self._fetching.spider)
        arguments: dict[str, Any] = {
            **self._fetching.arguments,
            "source": site.location,
            "allow": site.allow,
            "deny": site.deny,
            "sampler": sampler,
            "cache": self._caches[site],
            "seed_urls": self.training.seed_urls,
            "on_round": lambda: bars.show(site, len(sampler.read), min(len(sampler.leads), budget)),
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
    identity = [lasting_location(location), str(is_rendered), *sorted(arguments)]
    return SampleCache(_cache_folder(), identity, fresh)


def _cache_folder() -> Path:
    """Beside Scrapy's own data. An installed command has settings, but no project folder."""
    return Path(data_path("samples")) if closest_scrapy_cfg() else Path(".scrapy", "samples")
