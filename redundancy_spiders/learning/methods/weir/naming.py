"""One readable name for each discovered attribute, the same on every site."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from redundancy_spiders.learning.methods.weir.mappings import RuleMapping
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.values.spelling import fold, name_key
from redundancy_spiders.values.types import read

_RESERVED = frozenset({"url", "site", "link"})


def name_mappings(
    mappings: Sequence[RuleMapping],
    domain: Domain,
    identifier: str,
    names: Collection[str],
    parameters: Parameters,
) -> dict[RuleMapping, Attribute]:
    """The domain's attributes in its own order, then new ones named after the pages' labels.

    `names` are the keys of the entities' names, which are known values of `identifier`.
    """
    fits = []
    for attribute in domain.attributes.values():
        known = set(map(name_key, domain.known_values(attribute.name)))
        known |= set(names) if attribute.name == identifier else set()
        fits += [
            (_fit(mapping, attribute, known, parameters), attribute, mapping)
            for mapping in mappings
        ]
    taken: dict[str, RuleMapping] = {}
    for fit, attribute, mapping in sorted(fits, key=lambda each: -each[0]):
        if fit and attribute.name not in taken and mapping not in taken.values():
            taken[attribute.name] = mapping
    named = {taken[name]: each for name, each in domain.attributes.items() if name in taken}
    used = {*_RESERVED, *domain.attributes}
    for mapping in mappings:
        if mapping not in named:
            name = next(name for name in _new_names(mapping, parameters) if name not in used)
            used.add(name)
            named[mapping] = Attribute(name, is_list=mapping.is_list)
    return named


def labels_of(mapping: RuleMapping, parameters: Parameters) -> list[str]:
    """The labels beside a mapping's values: those that most sites put nearest come first.

    A link is navigation unless it ends in a colon.
    """
    scores: Counter[str] = Counter()
    for vector in mapping.vectors.values():
        nearest: dict[str, float] = {}
        for rule in vector.labels:
            label = fold(rule.label)
            has_colon = rule.label.endswith((":", "："))
            is_near = rule.length <= parameters.label_distance and (
                has_colon or "/a/" not in rule.anchor
            )
            if label and is_near and len(label.split()) <= parameters.label_words:
                weight = (parameters.colon_weight if has_colon else 1) / (1 + rule.length)
                nearest[label] = max(nearest.get(label, 0), weight)
        scores.update(nearest)
    return sorted(scores, key=lambda label: (-scores[label], len(label), label))


def _fit(
    mapping: RuleMapping, attribute: Attribute, known: set[str], parameters: Parameters
) -> float:
    """How well the labels and the values show the mapping to be this attribute. 0 is not at all."""
    texts = {text for vector in mapping.vectors.values() for text in vector.texts}
    readings = [reading for text in texts if (reading := read(attribute.type, text))]
    if len(readings) < parameters.readable_share * len(texts):
        return 0
    types = {vector.type for vector in mapping.vectors.values()}
    is_labelled = not set(map(fold, [attribute.name, *attribute.labels])).isdisjoint(
        labels_of(mapping, parameters)
    )
    is_typed = attribute.type in types - {"text", "number"}
    share = sum(name_key(text) in known for text in texts) / len(texts)
    fits = is_labelled or is_typed or share >= parameters.known_share
    return is_labelled + is_typed + share if fits else 0


def _new_names(mapping: RuleMapping, parameters: Parameters) -> Iterator[str]:
    types = Counter(vector.type for vector in mapping.vectors.values())
    kind = types.most_common(1)[0][0]
    labels = [label.replace(" ", "_") for label in labels_of(mapping, parameters)[:1]]
    # A year is often cut from a date, or stands after something else's label.
    stem = kind if kind == "year" or not labels else labels[0]
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))
