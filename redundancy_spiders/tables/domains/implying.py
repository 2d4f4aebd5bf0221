"""What one attribute's value says about another: a model tells its make."""

from collections import defaultdict

from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.values.phrases import phrase_key


def implied_values(attribute: Attribute, domain: Domain) -> dict[str, tuple[str, ...]]:
    """Each value of an attribute, with those of `implied_by` that go with it and with no other."""
    implied: dict[str, dict[str, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for record in domain.records:
        for given in record.values.get(attribute.implied_by or "", ()):
            spellings.setdefault(phrase_key(given), given)
            for value in record.values.get(attribute.name, ()):
                implied[phrase_key(given)].setdefault(phrase_key(value), value)
    table = defaultdict(list)
    for key, values in implied.items():
        if len(values) == 1:
            table[next(iter(values.values()))].append(spellings[key])
    return {value: tuple(sorted(table[value])) for value in sorted(table)}
