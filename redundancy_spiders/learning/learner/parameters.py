"""The learner's thresholds. They bound its work, define its words and act on its chances."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # How much is read. These bound time and memory.
    most_pages: int = 40
    least_pages: int = 12
    most_nodes: int = 60_000
    """Between those two numbers, pages are read until they hold this many nodes."""
    most_records: int = 70
    pages_to_segment: int = 3
    records_to_judge: int = 24
    """Of each segmentation."""
    records_to_compare: int = 35
    """When two candidates are asked whether they take the same text."""
    probes: int = 8
    """The scopes on which columns are screened."""

    # Which routes are followed.
    least_coverage: float = 0.1
    """The share of scopes in which a route must reach something."""
    most_values: int = 60
    """In a scope, on average. More is the whole page and no attribute."""
    last_position: int = 12
    last_entry: int = 2
    last_cell: int = 60
    """How far a rule counts: among siblings, in a long list, and in a table's row."""
    steps_in_a_list: int = 4
    """How far a route goes on once it reaches several nodes of a scope."""
    most_descendants: int = 800
    """Under an anchor that narrows down another."""
    menu_texts: int = 8
    """A part with more texts that never changes is a menu, and is not entered."""
    label_reach: int = 4
    """The most texts from a label to its value."""
    longest_label: int = 50
    longest_value: int = 3000
    """Characters. What is longer is read as a long text."""
    most_texts: int = 30
    """In the element of one value."""
    long_text: int = 600
    """Characters from which an example is also sought as a long text."""
    main_text: int = 250
    """Characters from which a page's running text is offered by paragraphs, with no example."""

    # What counts as the site's own evidence.
    usual: float = 0.7
    """The share of values that must hold a mark for it to be the template's."""
    nearly_all: float = 0.9
    most_namesakes: int = 6
    """A value that more known records share points to none of them."""
    least_surprise: float = 4.0
    """In nats: how unlikely it must be that a scope shows a record's values by chance."""
    most_shared: float = 0.3
    """Two columns may have this share of their texts in common, since rules slip."""
    near: float = 0.12
    """Numbers that differ by less than this share may be one fact at two times."""

    # How many columns each sign brings before the ranker: uncut, then after each further cut.
    shortlist: tuple[int, ...] = (12, 6, 4, 2)
    discovery_shortlist: tuple[int, ...] = (24, 80, 25, 0)
    """At first it counts the spots of a page, and each brings a few columns."""
    readings_of_a_spot: int = 3
    most_children: int = 20
    """Known children of a group that are used."""
    segmentations: int = 14

    # What is done with the probabilities.
    least_chance: float = 0.02
    """From which a list is taken where nothing better is to be had, and a column is offered."""
    least_confidence: float = 0.17
    """Below this, an attribute that has no example is left out."""
    teaching_confidence: float = 0.8
    """From this, a column's values serve other sites as known records."""
    close_rival: float = 0.2
    """From this chance, another list is a doubt."""
    least_kept: float = 0.24
    """The confidence that a discovered column needs. Below it, the column is only offered."""
    least_kept_on_pages: float = 0.12
    """The same on detail pages, whose labels name only a few of the facts."""


PARAMETERS = Parameters()
