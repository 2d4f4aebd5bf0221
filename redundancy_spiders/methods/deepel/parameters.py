"""DeepEL's thresholds. The paper states none, so each says what it was set by."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    similarity: float = 0.94
    """Jaro-Winkler from which two values match. At 0.9 a shared first name is often enough."""
    longest_value: int = 120
    """Characters. A longer text is prose, and what it mentions is no evidence."""
    usual: float = 0.6
    """The share of records that must have something for it to be part of their template."""
    resemblance: float = 0.6
    """The share of that template that an element must have to be one more record."""
    least_likeness: float = 0.45
    """How alike a result page's records are at least. Sections of an article are less so."""
    most_rows: int = 30
    """Siblings in one record. Lines that `<br>` divides count two each."""
    full_record: int = 600
    """Characters beyond which a record weighs no more, so that page columns lose to records."""
    least_coverage: float = 0.15
    """The share of records in which a rule must find a value."""
    least_evidence: float = 1.0
    """What a column needs to be labelled: more than any one weak sign gives."""
    most_pages: int = 12
    most_records: int = 80
    """Pages and records to learn from. They bound the time that training takes."""


PARAMETERS = Parameters()
