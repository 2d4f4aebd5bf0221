"""Running a training's sampling: a crawler for each live site, all in one run of the reactor."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.utils.project import data_path

from redundancy_spiders.sources import Archive
from redundancy_spiders.spiders.sample import SampleSpider

if TYPE_CHECKING:
    from scrapy.crawler import AsyncCrawlerProcess

    from redundancy_spiders.crawling.command import FetchingCommand
    from redundancy_spiders.domains.model import Domain
    from redundancy_spiders.methods.base import Failed
    from redundancy_spiders.training.sites import Site
    from redundancy_spiders.training.trainer import Trained, Training
    from redundancy_spiders.wrappers.model import Wrapper


def train(
    command: FetchingCommand,
    sites: Sequence[Site],
    domain: Domain,
    earlier: Mapping[str, Wrapper],
    arguments: Mapping[str, str],
    method: str,
    size: int | None,
    budget: int | None,
    fresh: bool,
) -> dict[str, Trained | Failed]:
    from redundancy_spiders.methods.base import Failed
    from redundancy_spiders.report.terminal import print_cache_age, progress_bars
    from redundancy_spiders.training.trainer import SAMPLE_SIZE, Training

    with progress_bars() as bars:
        training = Training(sites, domain, method, size or SAMPLE_SIZE, budget, bars.show)

        def on_round(site: Site) -> None:
            sampler = training.samplers[site]
            bars.show(site, len(sampler.read), min(len(sampler.leads), sampler.quotas.budget))

        live = LiveSampling(training, command.crawler_process, arguments, fresh, on_round)
        if live.caches:
            command.run_reactor(live.run)
        else:
            training.sample_stored()
    for site, cache in live.caches.items():
        if cache.age is not None:
            print_cache_age(site, cache.age)
    outcomes = training.learn(earlier)
    for name, obstacle in live.obstacles.items():
        if isinstance(outcomes[name], Failed):
            outcomes[name] = Failed(obstacle)
    return outcomes


class LiveSampling:
    def __init__(
        self,
        training: Training,
        process: AsyncCrawlerProcess,
        arguments: Mapping[str, str],
        fresh: bool,
        on_round: Callable[[Site], None],
    ) -> None:
        """`arguments` are the user's, for the spiders."""
        from redundancy_spiders.training.cache import SampleCache
        from redundancy_spiders.training.sites import lasting_location

        self._training = training
        self._process = process
        self._arguments = arguments
        self._on_round = on_round
        folder = Path(data_path("samples"))
        self.caches = {
            site: SampleCache(folder, [lasting_location(site.location), *sorted(arguments)], fresh)
            for site in training.samplers
            if site.location and not isinstance(site.source, Archive)
        }
        self.obstacles: dict[str, str] = {}
        """For each site that gave little, by its name, one line on why."""

    async def run(self) -> None:
        sites = list(self.caches)
        while True:
            self._training.read_stored()
            await asyncio.gather(*map(self._crawl, sites))
            if not self._training.widen():
                return
            sites = [site for site in self.caches if self._training.samplers[site].wanted()]

    async def _crawl(self, site: Site) -> None:
        sampler, cache = self._training.samplers[site], self.caches[site]
        crawler = self._process.create_crawler(SampleSpider)
        await self._process.crawl(
            crawler,
            **{**self._arguments, "source": site.location, "allow": site.allow, "deny": site.deny},
            sampler=sampler,
            cache=cache,
            seed_urls=self._training.seed_urls,
            on_round=lambda: self._on_round(site),
        )
        assert isinstance(crawler.spider, SampleSpider)
        if obstacle := crawler.spider.obstacle():
            self.obstacles[site.name] = obstacle
        elif sampler.pages:
            cache.save()
