"""One training, from sites to finished wrappers."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from msgspec import structs

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods import method_named
from redundancy_spiders.methods.base import Failed, Learned, RunnerUp, Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sources import Archive, LiveSite
from redundancy_spiders.training.finishing import keep_pins, page_test, with_notation
from redundancy_spiders.training.measuring import measure, url_shapes
from redundancy_spiders.training.names import KnownNames
from redundancy_spiders.training.overlap import share_entities
from redundancy_spiders.training.results import result_pages
from redundancy_spiders.training.sampler import Quotas, Sampler
from redundancy_spiders.training.sites import Site, lasting_location
from redundancy_spiders.training.survey import read_stored, spellings, survey
from redundancy_spiders.wrappers.engine import Item, extract
from redundancy_spiders.wrappers.model import Origin, Wrapper

SAMPLE_SIZE = 60
LIVE_BUDGET = 300

_LIVE_ROUND = 12
_LOOKS_ALONE = 500
_LOOKS_FOR_OVERLAP = 5000
_MOST_WIDENINGS = 3


@dataclass(frozen=True)
class Trained:
    """A finished wrapper, and what it gave on the sample."""

    wrapper: Wrapper
    runners_up: Mapping[str, Sequence[RunnerUp]]
    items: Mapping[Page, Sequence[Item]]
    """The items of each page that gave any, pages about known records first."""
    pages_read: int
    pages_matched: int
    """How many of the sample's pages are about known records."""


class Training:
    """Stored sites are sampled here. A spider feeds the samplers of live ones between the steps."""

    def __init__(
        self,
        sites: Sequence[Site],
        domain: Domain,
        method: str = "auto",
        size: int = SAMPLE_SIZE,
        budget: int | None = None,
        on_progress: Callable[[Site, int, int], None] = lambda site, done, total: None,
    ) -> None:
        self._method = method_named(method)
        self._domain = domain
        self._known = KnownNames.of_domain(domain)
        self._size, self._budget = size, budget
        self._on_progress = on_progress
        self._widenings = 0
        self._example_urls: dict[str, str] = {}
        self.seed_urls = [record.url for record in domain.records if record.url]
        self.samplers: dict[Site, Sampler] = {}
        for site in sorted(sites, key=lambda site: site.name):
            self.samplers[site] = self._start(site, among_others=len(sites) > 1)
        share_entities(list(self.samplers.values()))

    def sample_stored(self) -> None:
        """All of the sampling, where no site is live."""
        self.read_stored()
        while self.widen():
            self.read_stored()

    def read_stored(self) -> None:
        for site, sampler in self.samplers.items():
            while isinstance(site.source, Archive) and (urls := sampler.wanted()):
                for url in urls:
                    sampler.offer(url, read_stored(site.source, url))

    def widen(self) -> bool:
        """Once every sampler has what it wanted, ask for more overlap. Says whether any wants more."""
        if self._widenings == _MOST_WIDENINGS:
            return False
        self._widenings += 1
        if self._widenings == 1:
            share_entities(list(self.samplers.values()))
            if any(sampler.wanted() for sampler in self.samplers.values()):
                return True
        samples = self.samples()
        names = (
            self._method.wanted_names(list(samples.values()), self._linked_domain())
            if samples
            else {}
        )
        for site, sampler in self.samplers.items():
            if names.get(site.name):
                sampler.request(names[site.name])
        return any(sampler.wanted() for sampler in self.samplers.values())

    def learn(self, earlier: Mapping[str, Wrapper] | None = None) -> dict[str, Trained | Failed]:
        """An outcome for each site. The pinned rules of its earlier wrapper are kept."""
        samples = self.samples()
        learned = (
            self._method.learn(list(samples.values()), self._linked_domain()) if samples else {}
        )
        outcomes: dict[str, Trained | Failed] = {}
        for site in self.samplers:
            outcome = learned.get(site.name) or Failed(_no_page(site))
            if isinstance(outcome, Learned):
                pins = (earlier or {}).get(site.name)
                outcomes[site.name] = self._finish(site, samples[site], outcome, pins)
            else:
                outcomes[site.name] = outcome
        return outcomes

    def _start(self, site: Site, among_others: bool) -> Sampler:
        size, source = self._size, site.source
        if not isinstance(source, Archive):
            quotas = Quotas(size, 0, self._budget or max(LIVE_BUDGET, 5 * size), _LIVE_ROUND)
            start = urlsplit(source.start_url if isinstance(source, LiveSite) else source.urls[0])
            return Sampler(self._domain, self._known, quotas, f"{start.scheme}://{start.netloc}")
        urls = list(filter(site.admits, source.urls()))
        quotas = Quotas(size, 2 * size // 3, self._budget or max(400, 5 * size), 2 * size)
        sampler = Sampler(self._domain, self._known, quotas, os.path.commonprefix(urls))
        inside = {
            spelling: url
            for url in self.seed_urls
            for spelling in spellings(url)
            if spelling in source and site.admits(spelling)
        }
        self._example_urls.update(inside)
        sampler.add_examples(inside)
        for url in sampler.examples[: quotas.budget]:
            sampler.offer(url, read_stored(source, url))
        least = max(_LOOKS_FOR_OVERLAP if among_others else _LOOKS_ALONE, 5 * size)
        total = min(len(urls), self._budget or len(urls))
        survey(
            source,
            urls,
            sampler,
            self._known,
            least,
            self._budget,
            lambda: self._on_progress(site, len(sampler.leads), total),
        )
        return sampler

    def _linked_domain(self) -> Domain:
        """The domain with each seed's URL spelled as its page's is, after any redirect."""
        moved = {
            self._example_urls.get(url, url): page.url
            for sampler in self.samplers.values()
            for url in sampler.examples
            if (page := sampler.read.get(url))
        }
        if all(old == new for old, new in moved.items()):
            return self._domain
        records = (
            replace(r, url=moved[r.url]) if r.url in moved else r for r in self._domain.records
        )
        return replace(self._domain, records=tuple(records))

    def samples(self) -> dict[Site, Sample]:
        samples = {}
        for site, sampler in self.samplers.items():
            if lists := result_pages(sampler.division, self._domain, self._method.name):
                samples[site] = Sample(site.name, lists[: self._size], site.labels, "results")
            elif sampler.pages:
                samples[site] = Sample(site.name, sampler.chosen(), site.labels)
        return samples

    def _finish(
        self, site: Site, sample: Sample, learned: Learned, earlier: Wrapper | None
    ) -> Trained | Failed:
        sampler = self.samplers[site]
        wrapper = keep_pins(learned.wrapper, earlier, self._domain)
        details = list(sample.pages) if wrapper.records else sampler.division.detail_pages
        wrapper = with_notation(wrapper, details)
        if not wrapper.records:
            wrapper = structs.replace(
                wrapper, pages=page_test(wrapper, sampler.division, self._domain)
            )
        pages = dict.fromkeys(
            [*sampler.chosen(), *sorted(sampler.pages, key=lambda page: page.url)]
        )
        items = {page: extract(wrapper, page) for page in pages}
        if not any(items.values()):
            return Failed("The rules give no item on the sample. Give seeds that this site shows.")
        location = lasting_location(site.location) if site.location else None
        shapes = tuple(s for s in url_shapes(items) if not details[0].url.startswith("file:"))
        wrapper = structs.replace(
            wrapper,
            source=Origin(location, site.allow, site.deny, shapes),
            baseline=measure(wrapper, items, sampler.unaimed()),
        )
        examples = {sampler.read.get(url) for url in sampler.examples}
        matched = sum(
            page in examples or bool((match := sampler.leads[page.url].match) and match.is_sure)
            for page in sample.pages
        )
        fruitful = {page: found for page, found in items.items() if found}
        return Trained(wrapper, learned.runners_up, fruitful, len(sampler.pages), matched)


def train_archives(
    archives: Mapping[str, Archive],
    domain: Domain,
    method: str = "auto",
    *,
    labels: Mapping[str, Mapping[str, str]] | None = None,
    size: int = SAMPLE_SIZE,
    budget: int | None = None,
) -> dict[str, Trained | Failed]:
    """What `scrapy train` learns from stored sites, without Scrapy. `labels` is by site."""
    sites = [
        Site(name, None, archive, labels=(labels or {}).get(name, {}))
        for name, archive in archives.items()
    ]
    training = Training(sites, domain, method, size, budget)
    training.sample_stored()
    return training.learn()


def _no_page(site: Site) -> str:
    advice = "Check --allow and --deny." if site.allow or site.deny else "Check the location."
    return f"No page of it could be read. {advice}"
