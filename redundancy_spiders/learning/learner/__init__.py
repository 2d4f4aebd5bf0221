"""The learner behind the default method, for detail pages and result pages alike.

    pages ──segment──► scopes ──propose──► columns ──measure──► features ──rank──► probabilities
                          │                             ▲                              │
                          └──link──► examples ──────────┘                    wrapper ◄─┘ select

Examples, a foreign table, a built-in domain and bare names differ only in which features have
something to say. No weight is set by hand: `make ranker` fits them all.
"""

from redundancy_spiders.learning.learner.peers import learn_together
from redundancy_spiders.learning.learner.site_learner import (
    LearnedTable,
    SiteLearner,
    lists_records,
)

__all__ = ["LearnedTable", "SiteLearner", "learn_together", "lists_records"]
