"""Every number that the default method's choices rest on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    """One set for all sites. All were tuned on the corpus, less the sites set aside."""

    # What each kind of evidence is worth, at its fullest.
    examples: float = 8.0
    agreement: float = 7.0
    label: float = 1.5
    known_values: float = 1.5
    declared: float = 0.8
    headline: float = 1.5
    typed: float = 0.6
    known_words: float = 0.6
    nearness: float = 0.3

    half_trust_links: float = 5.0
    """With this many linked pages, agreement counts half."""
    coverage_power: float = 0.4
    """Below 1, because an attribute that only some pages show is still worth having."""
    constant: float = 0.2
    """What is left of the evidence for a rule that gives the same on every page."""
    least_support: float = 0.75
    """Below this an attribute is left out."""
    sure_support: float = 2.0
    """From here on a rule's values teach the other sites. Below it, it learns from theirs."""

    # What a rule pays for being more likely to break.
    step_cost: float = 0.04
    bent_cost: float = 0.16
    """The share of its score that a rule loses for a cut that may only fit the seeds' spelling."""
    counting_cost: float = 0.2
    position_cost: float = 0.03
    stray_cost: float = 3.0
    """For the share of pages on which a rule reads the value under another label."""

    # How far the search goes.
    leads: int = 5
    """The places tried for each kind of evidence."""
    scouting_pages: int = 15
    """The pages on which every selector is tried."""
    columns: int = 24
    """The selectors for which text steps are sought."""
    shortlist: int = 10
    """The selectors that are then tried on all the pages."""
    finalists: int = 4
    most_rules: int = 3
