"""The default method: the learner, with whatever knowledge there is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from redundancy_spiders.learning.learner import LearnedTable, SiteLearner, learn_together
from redundancy_spiders.learning.methods.base import (
    Attempt,
    Failed,
    Learned,
    Method,
    RunnerUp,
    Sample,
)
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.model import Wrapper


class Auto(Method):
    """Combines AERD's labels and known values, FindAttrPos's records and WEIR's other sites.

    That is the future work of Serafini (2015). A fitted ranker weighs them, on detail pages and
    on result pages alike.
    """

    name = "auto"

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        domain = replace(domain, is_open=True) if _holds_only_names(domain) else domain
        learners = {
            sample.site: learner
            for sample in sorted(samples, key=lambda sample: sample.site)
            if (learner := _learner(sample, domain))
        }
        tables = learn_together(learners, domain)
        return {
            sample.site: outcome_of(tables.get(sample.site), sample.site, domain, self.name)
            for sample in samples
        }


def outcome_of(table: LearnedTable | None, site: str, domain: Domain, method: str) -> Attempt:
    if table is None:
        return Failed("No sampled page lists records. Give pages with at least two of them.")
    if not table.fields and not domain.attributes:
        return Failed("Nothing differs between the sampled records. Give more of the site's pages.")
    if not table.fields:
        return Failed(
            f"No attribute of {domain.name} was found on the sampled pages. "
            "Give --seeds with three of the site's records."
        )
    wrapper = Wrapper(site, domain.name, method, table.fields, table.missing, table.records)
    runners_up = {
        name: [RunnerUp(other.column.rule, share) for other, share in choice.runners_up]
        for name, choice in table.choices.items()
    }
    return Learned(
        wrapper,
        runners_up,
        table.contradictions,
        table.unplaced,
        table.left_out,
        table.other_lists,
        table.doubts,
    )


def _learner(sample: Sample, domain: Domain) -> SiteLearner | None:
    if not sample.pages:
        return None
    if sample.records:
        return SiteLearner.of_records(sample.records, sample.pages, domain)
    return (SiteLearner.of_lists if sample.kind == "results" else SiteLearner.of_pages)(
        sample.pages, domain
    )


def _holds_only_names(domain: Domain) -> bool:
    """Names alone, with no page, ask for whatever the sites say about them."""
    are_names = all(each.identifies for each in domain.attributes.values())
    return are_names and bool(domain.records) and not any(each.url for each in domain.records)
