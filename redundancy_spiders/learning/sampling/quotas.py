"""How many pages a sample reads, and of which kinds."""

from typing import NamedTuple

SAMPLE_SIZE = 60
LIVE_BUDGET = 300
_LIVE_ROUND = 12
_PARSED_AT_MOST = 400
_LOOKS_ALONE = 500
_LOOKS_FOR_OVERLAP = 5000
_READ_FOR_EACH_SAMPLED = 5  # A large --sample raises the budgets with it.
_SPARE_SHARE = 2 / 3
_ONE_BY_CHANCE_IN, _ONE_KNOWN_IN = 6, 4


class Quotas(NamedTuple):
    size: int
    """The detail pages that the method gets. Up to half are about known records."""
    spare: int
    """Further detail pages, which only the page test and the baseline see."""
    budget: int
    """The most pages to read."""
    round: int
    """The most pages to ask for at once."""
    stops_early: bool = False
    """Pages are dear, so the sample ends when more of them would make no difference."""

    @property
    def by_chance(self) -> int:
        """The fewest detail pages that are to be a fair picture of the site."""
        return self.size // _ONE_BY_CHANCE_IN

    @property
    def least_known(self) -> int:
        """With fewer pages about known records, more are sought."""
        return self.size // _ONE_KNOWN_IN


def live_quotas(size: int | None, budget: int | None) -> Quotas:
    """`size` and `budget` are the user's, if any."""
    pages = size or SAMPLE_SIZE
    budget = budget or max(LIVE_BUDGET, _READ_FOR_EACH_SAMPLED * pages)
    return Quotas(pages, spare=0, budget=budget, round=_LIVE_ROUND, stops_early=not size)


def stored_quotas(size: int, budget: int | None, has_spare: bool) -> Quotas:
    budget = budget or max(_PARSED_AT_MOST, _READ_FOR_EACH_SAMPLED * size)
    return Quotas(size, int(_SPARE_SHARE * size) if has_spare else 0, budget, round=2 * size)


def headlines_to_read(size: int, is_alone: bool) -> int:
    """The fewest, of a stored source. It takes many to find what several sites have in common."""
    return max(_LOOKS_ALONE if is_alone else _LOOKS_FOR_OVERLAP, _READ_FOR_EACH_SAMPLED * size)
