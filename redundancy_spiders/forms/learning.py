"""Learning a wrapper from the answers to a few trial searches."""

from __future__ import annotations

from collections.abc import Sequence

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.learner import lists_records
from redundancy_spiders.learning.methods.auto import Auto
from redundancy_spiders.learning.methods.base import Failed, Sample
from redundancy_spiders.learning.methods.deepel import detect_domain
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.model import Wrapper

_LISTINGS_WANTED = 5  # From several searches, or the value searched for would pass for a label.
_TRIALS_WITH_A_LISTING = 20
_MOST_TRIALS = 100


class TrialSearches:
    """Collects the first page of each trial search, until there are enough to learn from."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self._domains = domains
        self._pages: list[Page] = []
        self._listings: list[Page] = []

    def add(self, page: Page) -> None:
        self._pages.append(page)
        if any(lists_records([page], domain) for domain in self._domains):
            self._listings.append(page)

    @property
    def are_enough(self) -> bool:
        most = _TRIALS_WITH_A_LISTING if self._listings else _MOST_TRIALS
        return len(self._listings) >= _LISTINGS_WANTED or len(self._pages) >= most

    def learn(self, site: str) -> tuple[Domain, Wrapper]:
        """The domain, detected if there is a choice, and the wrapper for it."""
        pages = self._listings or self._pages
        is_given = len(self._domains) == 1
        domain = self._domains[0] if is_given else detect_domain(pages, self._domains)
        if domain is None:
            raise UserError(
                f"The results show no records of {', '.join(d.name for d in self._domains)}. Name "
                "the domain with -a domain=FOLDER, or what to look for with -a queries=FILE."
            )
        outcome = Auto().learn([Sample(site, pages, kind="results")], domain)[site]
        if isinstance(outcome, Failed):
            raise UserError(
                f"No search gave a list of records of {domain.name}. Check the domain, or give "
                "queries that find several with -a queries=FILE."
            )
        return domain, outcome.wrapper
