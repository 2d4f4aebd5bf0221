"""A wrapper: all that a crawl needs to turn a site's pages into items."""

from __future__ import annotations

from functools import cached_property

from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import PAIRS, value_type
from redundancy_spiders.wrappers.baseline import Baseline
from redundancy_spiders.wrappers.display import html_table
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.recognition import PageTest
from redundancy_spiders.wrappers.records import Implication, Records
from redundancy_spiders.wrappers.rules import Rule

DOUBTFUL_BELOW = 0.5
UNEXPLAINED = "a reader sees its text, which is in no column"
"""The evidence of a left-out column that may be missed."""


class ValueField(Part, frozen=True):
    """How to read one value or list of values. The first rule that gives any wins."""

    rules: tuple[Rule, ...] = ()
    type: str = "text"
    is_list: bool = False
    notation: Notation = Notation()
    confidence: float | None = None
    evidence: tuple[str, ...] = ()
    guessed: bool = False
    """Nobody declared the type, so a text that does not wholly fit it stays as it is."""
    one_end: bool = False
    """The examples give one end of a range, which otherwise stays whole."""

    def __post_init__(self) -> None:
        value_type(self.type)

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL_BELOW

    @property
    def is_pinned(self) -> bool:
        return any(rule.pinned for rule in self.rules)


class Field(ValueField, frozen=True):
    """How to read one attribute, which may also be implied by another, or be a group."""

    implied: Implication | None = None
    records: Records | None = None
    fields: dict[str, ValueField] = {}
    """A group has these two in place of rules: where its children are, and how to read one.

    The fields of `pairs` are `label` and `value`.
    """

    def __post_init__(self) -> None:
        if self.type != PAIRS:
            value_type(self.type)
        elif self.fields.keys() != {"label", "value"}:
            raise ValueError("pairs need the two fields label and value")
        if bool(self.records) != bool(self.fields):
            raise ValueError("a group needs both records and fields")


def unit_column(name: str, field: Field) -> str | None:
    """The extra column that holds a value's currency or unit, if its type has one."""
    extra = None if field.fields else value_type(field.type).extra
    return f"_{name}_{extra}" if extra else None


class Origin(Part, frozen=True):
    """Where a wrapper was trained, which is where a crawl goes unless told otherwise."""

    location: str | None = None
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    url_shapes: tuple[str, ...] = ()
    """What the URLs of its pages looked like. A crawl expects records at URLs like these."""
    paged: bool = False
    """The location is a list. A crawl reads its further pages, and no other part of the site."""
    distinct: bool = False
    """A record that several pages show is given once."""
    columns: str = ""
    """What `--columns` asked for."""


class Follow(Part, frozen=True):
    """What is read from the page behind each record's link, and joins the record's row."""

    attributes: tuple[str, ...]
    """Those of the wrapper whose rules start from that page."""
    pages: PageTest = PageTest()


class Answer(Part, frozen=True):
    """What the user said of one record. It says nothing of the attributes that it does not name."""

    url: str
    values: dict[str, tuple[str, ...]]
    """No values mean that the record has none."""
    record: tuple[str, ...] = ()
    """On a result page, what tells the record from the others: its link, or some of its texts."""


class Candidate(Part, frozen=True):
    """A column that the table could have."""

    field: Field
    values: tuple[str, ...] = ()
    """What it gave for the baseline's first records."""
    dropped: bool = False
    """The user left it out, so training again does too."""
    own_page: PageTest | None = None
    """The test of a record's own page, if it is read from there."""


class Listing(Part, frozen=True):
    """One of the lists that the sample's pages hold."""

    records: Records | None
    """None where the whole page is the record."""
    size: int
    values: tuple[str, ...] = ()
    """How its first records begin."""


class Shape(Part, frozen=True):
    """What the user chose of the table. Training and repair keep it, and the columns' order."""

    first_names: dict[str, str] = {}
    """For each renamed column, the name that it was first learned under."""
    typed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    is_closed: bool = False
    """The user named all of the columns, so any new one is left out."""
    list_number: int = 1


class Wrapper(Part, frozen=True, dict=True):
    site: str
    domain: str
    method: str
    attributes: dict[str, Field]
    missing: dict[str, str] = {}
    """The attributes that were not learned, each with the reason."""
    records: Records | None = None
    """None where the whole page is the record."""
    key: tuple[str, ...] = ()
    """The columns that identify a record. `identity.key_of` has them for any wrapper."""
    table: str | None = None
    """The SQL table, if it is not the domain's."""
    pages: PageTest = PageTest()
    source: Origin = Origin()
    baseline: Baseline = Baseline()
    follow: Follow | None = None
    examples: tuple[Answer, ...] = ()
    """The seeds that were typed from this site. Each training replaces them."""
    corrections: tuple[Answer, ...] = ()
    """What `scrapy fix` was told. Training and repair keep them, and hold to them."""
    shape: Shape | None = None
    left_out: dict[str, Candidate] = {}
    lists: tuple[Listing, ...] = ()
    """Those that `--list` chooses among, the wrapper's own included."""
    doubts: tuple[str, ...] = ()
    """What may be wrong with the table as a whole."""

    def __post_init__(self) -> None:
        if self.follow and not (self.records and self.records.link):
            raise ValueError("follow needs records with a link")
        if unknown := [name for name in self.followed if name not in self.attributes]:
            raise ValueError(f"follow names {unknown[0]!r}, which is not among the attributes")
        if both := self.attributes.keys() & self.left_out.keys():
            raise ValueError(f"{min(both)!r} is both among the attributes and left out")

    @property
    def corrected(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.corrections for name in each.values))

    @property
    def followed(self) -> tuple[str, ...]:
        return self.follow.attributes if self.follow else ()

    @property
    def doubtful(self) -> list[str]:
        return [name for name, field in self.attributes.items() if field.is_doubtful]

    @cached_property
    def unit_columns(self) -> dict[str, str]:
        return {n: column for n, f in self.attributes.items() if (column := unit_column(n, f))}

    @cached_property
    def has_implied(self) -> bool:
        return any(field.implied for field in self.attributes.values())

    @cached_property
    def item_keys(self) -> tuple[str, ...]:
        link, filled = ["link"] if self.records else [], [FILLED] if self.has_implied else []
        return "url", "site", *link, *self.attributes, *self.unit_columns.values(), *filled

    def _repr_html_(self) -> str:
        """Notebooks show this."""
        notes = {
            name: f"{field.type}, doubtful" if field.is_doubtful else field.type
            for name, field in self.attributes.items()
        }
        notes |= dict.fromkeys(self.missing, "not found")
        return html_table(f"The wrapper of {self.site}", notes, self.baseline.records)
