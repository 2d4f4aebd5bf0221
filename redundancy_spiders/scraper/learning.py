"""One run of training: sample the sites, learn from them, and follow their records' links."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import islice

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods.base import Failed
from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.following import (
    LINKED,
    Following,
    LinkedSampler,
    learn_lists,
    why_unjoined,
)
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import Options, Training
from redundancy_spiders.scraper import apis
from redundancy_spiders.scraper.fetchers.interface import Entries, Fetcher, SampleOrder, Session
from redundancy_spiders.scraper.garbage import seldom_collecting
from redundancy_spiders.scraper.progress import OnProgress, Progress
from redundancy_spiders.sites.sources import Archive, LiveSite, locate
from redundancy_spiders.sites.sources.passwords import keys_in, with_secrets_of
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wording import counted
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.shaping import column_ids

_PAGES_FOR_A_PREVIEW = 19
"""With robots.txt, a live list and its records' own pages are shown within 20 requests."""
_AGES = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class TrainingRun:
    """`learn` may be called again, as for another list. The sample is then taken as it is."""

    def __init__(
        self,
        sites: Sequence[TrainingSite],
        domain: Domain,
        options: Options,
        fetcher: Fetcher,
        fresh: bool,
        on_progress: OnProgress,
    ) -> None:
        self.on_progress = on_progress
        self._titles = {site.name: site.title for site in sites}
        for site in sites:
            self._tell(site.name, "reading the first page")
        self.training = Training(sites, domain, options, self._tell)
        self.responses: dict[TrainingSite, bytes] = {}
        """What each live site has answered, for the crawl that follows."""
        self.apis: dict[TrainingSite, str] = {}
        """The address of the JSON behind a page whose rows a script draws."""
        self._live = [site for site in sites if not isinstance(site.source, Archive)]
        self._fetcher, self._fresh = fetcher, fresh
        self._is_sampled = False
        self._sessions: dict[TrainingSite, Session] = {}
        self._refusals: dict[TrainingSite, str] = {}

    def learn(self, earlier: Mapping[str, Wrapper]) -> dict[str, Trained | Failed]:
        """An outcome for each site. What the user put in its earlier wrapper is kept."""
        with ExitStack() as self._closing:
            # It is closed last, since its threads wait for the sessions.
            self._threads = self._closing.enter_context(ThreadPoolExecutor(len(self._live) or 1))
            self._sessions = {}
            if not self._is_sampled:
                self._sample()
            with seldom_collecting():
                outcomes, followings = learn_lists(self.training, earlier)
                self._follow(followings, outcomes)
            for site, session in self._sessions.items():
                outcomes[site.name] = self._conclude(site, session, outcomes[site.name])
        self._is_sampled, self._fresh = True, False
        return outcomes | {site.name: Failed(why) for site, why in self._refusals.items()}

    def _sample(self) -> None:
        samplers = self.training.samplers
        for site in self._live:
            if entries := self._open(site):
                _enter(samplers[site], entries)
                if entries.cache_age is not None:
                    age = _spelled_age(entries.cache_age)
                    note = f"using the cached sample, {age} old. --fresh fetches it again."
                    self.on_progress(Progress(site.title, note, is_note=True))
        while True:
            self.training.read_stored()
            self._feed({site: samplers[site] for site in self._sessions})
            if not self.training.widen():
                return

    def _follow(
        self, followings: Mapping[TrainingSite, Following], outcomes: dict[str, Trained | Failed]
    ) -> None:
        linked = {site: self._linked(site, following) for site, following in followings.items()}
        live = [site for site in linked if linked[site].wanted()]
        self._feed({s: linked[s] for s in live if s in self._sessions or self._open(s)})
        for site, following in followings.items():
            outcomes[site.name] = following.learn(self.training.method, linked[site], site.labels)
        for site in self.training.samplers if self.training.options.follow else ():
            if cause := why_unjoined(outcomes[site.name], linked.get(site)):
                note = f"--follow adds no column. {cause}"
                self.on_progress(Progress(site.title, note, is_note=True))

    def _conclude(
        self, site: TrainingSite, session: Session, outcome: Trained | Failed
    ) -> Trained | Failed:
        """Where fetching is to blame for a failure, say so. Otherwise keep what was fetched."""
        details = self.training.samplers[site].division.details
        if self.training.options.from_address and not self._is_sampled:
            self._look_for_api(site, session, outcome)
        has_details = any(each.is_convincing for each in details)
        if isinstance(outcome, Failed) and not has_details and (obstacle := session.obstacle()):
            return Failed(obstacle)
        self.responses[site] = session.responses()
        try:
            session.save_cache()
        except UserError as error:
            self.on_progress(Progress(site.title, f"the sample is not cached. {error}", True))
        return outcome

    def through_api(
        self, site: TrainingSite, outcome: Trained | Failed, earlier: Mapping[str, Wrapper]
    ) -> tuple[TrainingRun, TrainingSite, Trained | Failed]:
        """The same site learned from its API, if it has one that gives as good a table."""
        address, old = self.apis.get(site), earlier.get(site.name)
        if not address or (old and old.source.location != address):
            return self, site, outcome
        api = replace(site, location=with_secrets_of(address, site.location or ""))
        api = replace(api, source=locate(api.location or ""))
        domain, options = self.training.domain, self.training.options
        run = TrainingRun([api], domain, options, self._fetcher, True, self.on_progress)
        if not apis.is_as_good(learned := run.learn(earlier)[site.name], outcome):
            return self, site, outcome
        note = f"a script draws the rows from {address}. Crawls read that, and need no browser."
        self.on_progress(Progress(site.title, note, is_note=True))
        return run, api, learned

    def _look_for_api(
        self, site: TrainingSite, session: Session, outcome: Trained | Failed
    ) -> None:
        if not isinstance(site.source, LiveSite) or site.allow:  # It is meant for the pages.
            return
        if isinstance(outcome, Failed) or apis.needs_a_script(outcome):
            address = session.api(None if isinstance(outcome, Failed) else outcome.wrapper.records)
            if address and not keys_in(address):  # No wrapper could keep the key.
                self.apis[site] = address

    def _open(self, site: TrainingSite) -> Entries | None:
        session = self._closing.enter_context(self._fetcher.session())
        seed_urls = self.training.seed_urls
        order = SampleOrder(site.location or "", site.allow, site.deny, seed_urls, self._fresh)
        try:
            entries = session.open_sample(order)
        except UserError as error:  # Such as cookies that are for another of the sites.
            self._refusals[site] = str(error)
            return None
        self._sessions[site] = session
        return entries

    def _feed(self, samplers: Mapping[TrainingSite, Sampler]) -> None:
        """Give each sampler what it wants of its live site. Several sites are read side by side."""
        each = self._threads.map if len(samplers) > 1 else map
        list(each(self._feed_one, samplers, samplers.values()))

    def _feed_one(self, site: TrainingSite, sampler: Sampler) -> None:
        session, has_sitemaps = self._sessions[site], isinstance(site.source, LiveSite)
        while True:
            if has_sitemaps and sampler.needs_sitemaps():
                has_sitemaps = False
                for url in session.sitemap():
                    sampler.add_link(url)
            if not (urls := sampler.wanted()):
                return
            # In the order asked, so that timing cannot change the sample.
            for url, visited in zip(urls, session.visit(urls), strict=True):
                if page := sampler.offer(url, visited.fetched):
                    for link, text in visited.links:
                        sampler.add_link(link, text)
                    if visited.next_page:
                        sampler.add_next_page(page, visited.next_page)
            if isinstance(sampler, LinkedSampler):
                self._tell(site.name, f"records' own pages read: {len(sampler.read):,}")
            else:
                self.training.report(site)

    def _linked(self, site: TrainingSite, following: Following) -> Sampler:
        """A sampler of a list's records' own pages. Stored ones are read at once."""
        self._tell(site.name, "learning from the records' own pages")
        links = filter(site.may_follow, following.links())
        sampler = LinkedSampler(list(islice(links, self._most_linked(site))), self.training.domain)
        while isinstance(site.source, Archive) and (urls := sampler.wanted()):
            for url in urls:
                sampler.offer(url, read_stored(site.source, url))
        return sampler

    def _most_linked(self, site: TrainingSite) -> int:
        sampler = self.training.samplers[site]
        is_awaited = sampler.takes_one_list and site in self._live
        usual = _PAGES_FOR_A_PREVIEW - len(sampler.read) if is_awaited else LINKED
        return self.training.options.size or usual

    def _tell(self, site: str, message: str) -> None:
        self.on_progress(Progress(self._titles[site], message))


@dataclass(frozen=True)
class Learning:
    """What a run found on one site."""

    run: TrainingRun
    site: TrainingSite
    trained: Trained
    ended: float = field(default_factory=time.monotonic)

    def under_names_of(self, wrapper: Wrapper) -> Trained:
        """The runners-up and objections of those columns that a changed wrapper still has."""
        first = self.trained
        now = {key: name for name, key in column_ids(wrapper).items() if name in wrapper.attributes}
        names = {name: now[key] for name, key in column_ids(first.wrapper).items() if key in now}
        unread = first.wrapper.missing.keys() & wrapper.missing.keys()
        objections = (each for each in first.contradictions if each.attribute in {*names, *unread})
        return replace(
            first,
            wrapper=wrapper,
            runners_up={names[n]: rivals for n, rivals in first.runners_up.items() if n in names},
            contradictions=[
                replace(each, attribute=names.get(each.attribute, each.attribute))
                for each in objections
            ],
        )


def _enter(sampler: Sampler, entries: Entries) -> None:
    sampler.cached = entries.cached
    if entries.start:
        sampler.start_at(entries.start)
    sampler.add_examples(entries.examples)
    for url in entries.listed:
        sampler.add_link(url)


def _spelled_age(seconds: float) -> str:
    unit, size = next((age for age in _AGES if seconds >= age[1]), _AGES[-1])
    return counted(max(int(seconds // size), 0), unit)
