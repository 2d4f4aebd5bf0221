"""One readable name for each discovered attribute, the same on every site."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.methods.weir.mappings import Group
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.values.spelling import fold, name_key
from redundancy_spiders.values.types import read

_RESERVED = frozenset({"url", "site", "link"})


def name_groups(
    groups: Sequence[Group],
    domain: Domain,
    identifier: str,
    names: Collection[str],
    parameters: Parameters,
) -> dict[Group, Attribute]:
    """The domain's attributes in its own order, then new ones named after the pages' labels.

    `names` are the keys of the entities' names, which are known values of `identifier`.
    """
    fits = []
    for attribute in domain.attributes.values():
        known = set(map(name_key, domain.known_values(attribute.name)))
        known |= set(names) if attribute.name == identifier else set()
        fits += [(_fit(group, attribute, known, parameters), attribute, group) for group in groups]
    taken: dict[str, Group] = {}
    for fit, attribute, group in sorted(fits, key=lambda each: -each[0]):
        if fit and attribute.name not in taken and group not in taken.values():
            taken[attribute.name] = group
    named = {taken[name]: each for name, each in domain.attributes.items() if name in taken}
    used = {*_RESERVED, *domain.attributes}
    for group in groups:
        if group not in named:
            name = next(name for name in _new_names(group, parameters) if name not in used)
            used.add(name)
            named[group] = Attribute(name, is_list=group.is_list)
    return named


def labels_of(group: Group, parameters: Parameters) -> list[str]:
    """The labels beside a group's values: those that most sites put nearest come first.

    A link is navigation unless it ends in a colon.
    """
    scores: Counter[str] = Counter()
    for column in group.columns.values():
        nearest: dict[str, float] = {}
        for rule in column.labels:
            label = fold(rule.label)
            has_colon = rule.label.endswith((":", "："))
            is_near = rule.length <= parameters.label_distance and (
                has_colon or "/a/" not in rule.anchor
            )
            if label and is_near and len(label.split()) <= parameters.label_words:
                weight = (2 if has_colon else 1) / (1 + rule.length)
                nearest[label] = max(nearest.get(label, 0), weight)
        scores.update(nearest)
    return sorted(scores, key=lambda label: (-scores[label], len(label), label))


def _fit(group: Group, attribute: Attribute, known: set[str], parameters: Parameters) -> float:
    """How well the labels and the values show the group to be this attribute. 0 is not at all."""
    texts = {text for column in group.columns.values() for text in column.texts}
    readings = [reading for text in texts if (reading := read(attribute.type, text))]
    if len(readings) < parameters.readable_share * len(texts):
        return 0
    types = {column.type for column in group.columns.values()}
    is_labelled = not set(map(fold, [attribute.name, *attribute.labels])).isdisjoint(
        labels_of(group, parameters)
    )
    is_typed = attribute.type in types - {"text", "number"}
    share = sum(name_key(text) in known for text in texts) / len(texts)
    fits = is_labelled or is_typed or share >= parameters.known_share
    return is_labelled + is_typed + share if fits else 0


def _new_names(group: Group, parameters: Parameters) -> Iterator[str]:
    types = Counter(column.type for column in group.columns.values())
    kind = types.most_common(1)[0][0]
    labels = [label.replace(" ", "_") for label in labels_of(group, parameters)[:1]]
    # A year is often cut from a date, or stands after something else's label.
    stem = kind if kind == "year" or not labels else labels[0]
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))
