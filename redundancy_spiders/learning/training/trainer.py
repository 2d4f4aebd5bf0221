"""One training, from sites to finished wrappers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Attempt, Failed, Learned, Sample
from redundancy_spiders.learning.sampling.from_address import AddressSampler
from redundancy_spiders.learning.sampling.overlap import share_entities
from redundancy_spiders.learning.sampling.quotas import (
    SAMPLE_SIZE,
    headlines_to_read,
    live_quotas,
    stored_quotas,
)
from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.sampling.survey import (
    common_folder,
    likeliest_first,
    stored_urls,
    survey,
)
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.learning.training.finishing import (
    Trained,
    finished,
    with_pins,
)
from redundancy_spiders.learning.training.sites import TrainingSite, lasting_location
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import Archive, LiveSite, UrlList
from redundancy_spiders.sites.sources.passwords import without_password
from redundancy_spiders.sites.urls import origin_of
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.names import KnownNames
from redundancy_spiders.wrappers.model import Origin, Shape, Wrapper

LIST_METHODS = ("auto", "deepel")

_MOST_WIDENINGS = 3


class Options(NamedTuple):
    method: str = "auto"
    size: int | None = None
    """How many detail pages of each site the method gets."""
    budget: int | None = None
    """The most pages to read of each site."""
    from_address: bool = False
    """Which records are meant is to be found out from where the user starts."""
    like: str | None = None
    """From an address, the page of a stored source or a list that shows which records are meant."""
    follow: bool = False
    """Learn from the lists, and then from the pages that they link to."""
    list_number: int | None = None
    """Which of the pages' lists to take, counted from 1."""
    columns: str = ""
    """The user's words for the columns that the domain has."""


class Training:
    """Stored sites are sampled here. A spider feeds the samplers of live ones between the steps."""

    def __init__(
        self,
        sites: Sequence[TrainingSite],
        domain: Domain,
        options: Options,
        on_progress: Callable[[str, str], None] = lambda site, state: None,
    ) -> None:
        self.method = method_named(options.method)
        if options.follow and options.method not in LIST_METHODS:
            raise UserError(f"{options.method} learns no list. Leave out --follow or --method.")
        self._size, self._budget = options.size or SAMPLE_SIZE, options.budget
        self.options = options
        self._sampler_class = AddressSampler if options.from_address else Sampler
        self.domain = domain
        self._known = KnownNames.of_domain(domain)
        self._on_progress = on_progress
        self._widenings = 0
        self._as_given: dict[str, str] = {}
        self.seed_urls = [record.url for record in domain.records if record.url]
        self.samplers = {
            site: self._surveyed(site, site.source, is_alone=len(sites) == 1)
            if isinstance(site.source, Archive)
            else self._live_sampler(site.source)
            for site in sorted(sites, key=lambda site: site.name)
        }
        self._by_lists = set(sites if options.follow else ())
        for site, sampler in self.samplers.items():
            sampler.include(site.corrected)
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
                self.report(site)

    def report(self, site: TrainingSite) -> None:
        """Tell the progress of a site's sample."""
        sampler = self.samplers[site]
        self._on_progress(site.name, f"pages read: {len(sampler.read):,}; {sampler.found()}")

    def widen(self) -> bool:
        """When no sampler wants more, ask for more overlap. Says whether any now does."""
        if self._widenings == _MOST_WIDENINGS:
            return False
        self._widenings += 1
        if self._widenings == 1 and not all(isinstance(s.source, Archive) for s in self.samplers):
            share_entities(list(self.samplers.values()))  # A live site's names are known only now.
            if any(sampler.wanted() for sampler in self.samplers.values()):
                return True
        samples = list(self.samples().values())
        names = self.method.wanted_names(samples, self._linked_domain()) if samples else {}
        for site, sampler in self.samplers.items():
            if names.get(site.name):
                sampler.request(names[site.name])
        return any(sampler.wanted() for sampler in self.samplers.values())

    def samples(self) -> dict[TrainingSite, Sample]:
        """What the method learns from. A site that gave no page has no sample."""
        samples = {}
        for site, sampler in self.samplers.items():
            if lists := self._result_pages(site):
                samples[site] = Sample(site.name, lists[: self._size], site.labels, "results")
            elif details := sampler.chosen():
                samples[site] = Sample(site.name, sampler.for_learning(details), site.labels)
        return samples

    def learn(self, earlier: Mapping[str, Wrapper] | None = None) -> dict[str, Trained | Failed]:
        """An outcome for each site. The pinned rules of its earlier wrapper are kept."""
        return self._learn(self.samples(), earlier)

    def learn_from_lists(
        self, site: TrainingSite, earlier: Mapping[str, Wrapper]
    ) -> Trained | Failed:
        """Learn one site from its lists, though it has detail pages."""
        self._by_lists.add(site)
        return self._learn({site: self.samples()[site]}, earlier)[site.name]

    def _result_pages(self, site: TrainingSite) -> list[Page]:
        pages = self.samplers[site].result_pages(self.method.name)
        return pages or (self.samplers[site].division.list_pages if site in self._by_lists else [])

    def _learn(
        self, samples: Mapping[TrainingSite, Sample], earlier: Mapping[str, Wrapper] | None
    ) -> dict[str, Trained | Failed]:
        domain = self._linked_domain()
        for site, sample in samples.items():
            self._on_progress(site.name, f"learning; pages in the sample: {len(sample.pages):,}")
        learned = self.method.learn(list(samples.values()), domain) if samples else {}
        outcomes: dict[str, Trained | Failed] = {}
        for site, sampler in self.samplers.items():
            outcome = learned.get(site.name) or Failed(sampler.why_no_records() or _no_page(site))
            if isinstance(outcome, Learned):
                outcomes[site.name] = self._complete(site, samples[site], outcome, earlier or {})
            else:
                outcomes[site.name] = outcome
        return outcomes

    def _complete(
        self, site: TrainingSite, sample: Sample, learned: Learned, earlier: Mapping[str, Wrapper]
    ) -> Trained | Failed:
        """Hold a method's wrapper to the list, the pins and the answers that the user chose."""
        lists, before = [learned.wrapper.records, *learned.other_lists], earlier.get(site.name)
        outcome = self._of_chosen_list(sample, learned, before)
        if isinstance(outcome, Failed):
            return outcome
        if before:
            pinned = with_pins(outcome.wrapper, before, self._linked_domain(), sample.pages)
            outcome = replace(outcome, wrapper=pinned)
        trained = self.finish(site, self._with_answers(site, sample, outcome, earlier))
        return trained if isinstance(trained, Failed) else replace(trained, lists=lists)

    def _of_chosen_list(self, sample: Sample, learned: Learned, earlier: Wrapper | None) -> Attempt:
        number, lists = self.options.list_number, [learned.wrapper.records, *learned.other_lists]
        if number and number > len(lists):
            choice = f"Choose from 1 to {len(lists)}." if len(lists) > 1 else "Only one was found."
            return Failed(f"There is no list {number}. {choice}")
        if number:
            records = lists[number - 1]
        elif earlier and earlier.records and earlier.shape and earlier.shape.list_number > 1:
            number, records = earlier.shape.list_number, earlier.records
            if not any(map(records.nodes, sample.pages)):
                gone = "The list that you chose is gone. Run `scrapy repair`, or add --list 1."
                return learned if self.domain.records else Failed(gone)
        if not number or number == 1:
            return learned
        chosen = replace(sample, kind="results", records=records)
        outcome = self.method.learn([chosen], self._linked_domain())[sample.site]
        if isinstance(outcome, Failed):
            return outcome
        return replace(
            outcome, wrapper=structs.replace(outcome.wrapper, shape=Shape(list_number=number))
        )

    def finish(self, site: TrainingSite, learned: Learned) -> Trained | Failed:
        """Give a method's wrapper all else that a crawl needs, and try it on the sample."""
        sampler, has_records = self.samplers[site], bool(learned.wrapper.records)
        origin = Origin(
            site.location and lasting_location(site.location),
            site.allow,
            site.deny,
            paged=sampler.takes_one_list or (sampler.is_api and has_records),
            distinct=self.options.from_address,
            columns=self.options.columns,
        )
        lists = self._result_pages(site) if has_records else []  # A detail page may hold a list.
        return finished(learned, lists or sampler.chosen(), sampler, self.domain, origin)

    def _with_answers(
        self, site: TrainingSite, sample: Sample, learned: Learned, earlier: Mapping[str, Wrapper]
    ) -> Learned:
        if not self.domain.examples and site.name not in earlier:
            return learned
        from redundancy_spiders.learning.training.correcting.reapplying import (
            with_answers,  # It loads the learner.
        )

        corrected = filter(None, map(self.samplers[site].read.get, site.corrected))
        pages = list(dict.fromkeys([*sample.pages, *corrected]))
        return with_answers(learned, earlier.get(site.name), self._linked_domain(), pages)

    def _live_sampler(self, source: LiveSite | UrlList) -> Sampler:
        quotas = live_quotas(self.options.size, self._budget)
        origin = origin_of(without_password(source.urls[0]))
        sampler = self._sampler_class(self.domain, self._known, quotas, origin)
        if isinstance(sampler, AddressSampler) and self.options.like:
            sampler.point_at(self.options.like)
        return sampler

    def _surveyed(self, site: TrainingSite, archive: Archive, is_alone: bool) -> Sampler:
        """A sampler that has read the seeds' own pages, and has seen the headlines of many more."""
        size, urls = self._size, list(filter(site.scope.wants, archive.urls()))
        quotas = stored_quotas(size, self._budget, self.method.spare_pages)
        sampler = self._sampler_class(self.domain, self._known, quotas, common_folder(urls))
        if isinstance(sampler, AddressSampler) and (like := self.options.like):
            if not (stored := stored_urls([like], archive)):
                raise UserError(
                    f"{site.location} holds no page {like}. Give --like a URL such as {urls[0]}"
                )
            sampler.point_at(stored[like])
        inside = stored_urls(self.seed_urls, archive)
        self._as_given.update({url: given for given, url in inside.items()})
        sampler.add_examples(
            filter(site.scope.wants, (inside[u] for u in self.seed_urls if u in inside))
        )
        for url in sampler.examples[: quotas.budget]:
            sampler.offer(url, read_stored(archive, url))
        ordered = likeliest_first(urls, sampler, self._known)[: self._budget]
        for looked in survey(archive, ordered, sampler, headlines_to_read(size, is_alone)):
            self._on_progress(site.name, f"titles read: {looked:,} of {len(ordered):,}")
        return sampler

    def _linked_domain(self) -> Domain:
        """The domain with each seed's URL spelled as its page's is, after any redirect."""
        moved = {
            self._as_given.get(url, url): page.url
            for sampler in self.samplers.values()
            for url in sampler.examples
            if (page := sampler.read.get(url))
        }
        if all(old == new for old, new in moved.items()):
            return self.domain
        records = (
            replace(r, url=moved[r.url]) if r.url in moved else r for r in self.domain.records
        )
        return replace(self.domain, records=tuple(records))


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
        TrainingSite(name, None, archive, labels=(labels or {}).get(name, {}))
        for name, archive in archives.items()
    ]
    training = Training(sites, domain, Options(method, size, budget))
    training.sample_stored()
    return training.learn()


def _no_page(site: TrainingSite) -> str:
    advice = "Check --allow and --deny." if site.allow or site.deny else "Check the location."
    return f"No page of it could be read. {advice}"
