"""Choosing a page's search form, and the searches to make with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from redundancy_spiders.errors import UserError
from redundancy_spiders.forms.filling import Filler
from redundancy_spiders.forms.model import Form, Submission
from redundancy_spiders.forms.queries import Query
from redundancy_spiders.tables.domains.model import Domain


class SearchPlan:
    """The searches for the user's queries or, without any, for what the domains know."""

    def __init__(self, forms: Sequence[Form], queries: Sequence[Query] = ()) -> None:
        self._forms = forms
        self._queries = queries
        self.refused: list[Query] = []
        """The queries with a value that the form does not offer."""

    def searches(self, domains: Sequence[Domain]) -> Iterator[Submission]:
        """Each search once. Domains that fit the form equally well take turns."""
        fillers = [max(self._fillers(domain), key=self._merit) for domain in domains]
        best = max(map(self._merit, fillers))
        fitting = [filler for filler in fillers if self._merit(filler) == best]
        if self._queries:
            return _distinct(self._filled(fitting[0]))
        turns = zip_longest(*(filler.known_searches() for filler in fitting))
        return _distinct(filter(None, chain.from_iterable(turns)))

    def _fillers(self, domain: Domain) -> list[Filler]:
        return [Filler(form, domain) for form in self._forms]

    def _merit(self, filler: Filler) -> tuple[int, ...]:
        """The catalogue's own form has fields for attributes, and a site-wide box has none."""
        columns = dict.fromkeys(column for query in self._queries for column in query)
        return sum(map(filler.takes, columns)), *filler.fit

    def _filled(self, filler: Filler) -> Iterator[Submission]:
        self.refused = []
        for query in self._queries:
            if submission := filler.fill(query):
                yield submission
            else:
                self.refused.append(query)
        if len(self.refused) == len(self._queries):
            raise UserError("The form offers none of the queries. Spell them as its lists do.")


def _distinct(submissions: Iterable[Submission]) -> Iterator[Submission]:
    seen: set[Submission] = set()
    for submission in submissions:
        if submission not in seen:
            seen.add(submission)
            yield submission
