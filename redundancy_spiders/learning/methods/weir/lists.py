"""Attributes with several values. Sites agree best on the first, so its rule wins the mapping."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from redundancy_spiders.learning.methods.weir.generation import Family
from redundancy_spiders.learning.methods.weir.mappings import RuleMapping
from redundancy_spiders.learning.methods.weir.pairs import SiteVectors
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import Vector
from redundancy_spiders.values.spelling import fold


def widened(
    mapping: RuleMapping, sites: Mapping[str, SiteVectors], parameters: Parameters
) -> RuleMapping:
    """The mapping with each rule replaced by the list that its value is a member of, if any is."""
    if any(vector.type != "text" for vector in mapping.vectors.values()):
        return mapping
    options = {
        site: [vector, *_lists_around(vector, sites[site], parameters)]
        for site, vector in mapping.vectors.items()
    }
    vocabulary = {fold(text) for vector in mapping.vectors.values() for text in vector.texts}
    vectors = dict(mapping.vectors)
    for site, vector in mapping.vectors.items():
        elsewhere: dict[str, set[str]] = {}
        for other in options.keys() - {site}:
            for key, row in sites[other].rows.items():
                texts = (text for option in options[other] for text in option.cells[row])
                elsewhere.setdefault(key, set()).update(map(fold, texts))
        best = 0.0
        for option in options[site][1:]:
            further = [
                fold(text) in vocabulary or fold(text) in elsewhere[key]
                for key, row in sites[site].rows.items()
                for text in option.cells[row]
                if key in elsewhere and text not in vector.cells[row]
            ]
            gain = sum(further) - parameters.confirmed_share * len(further)
            if gain > best:
                best, vectors[site] = gain, option
    return RuleMapping(vectors, is_list=any(vector.is_list for vector in vectors.values()))


def _lists_around(vector: Vector, site: SiteVectors, parameters: Parameters) -> Iterator[Vector]:
    for other in site.lists_sharing_a_node(vector):
        if other is not vector and _keeps_to_label(vector, other):
            contained = sum(
                bool(cell) and set(cell) <= set(wider) and not places.isdisjoint(wider_places)
                for cell, wider, places, wider_places in zip(
                    vector.cells, other.cells, vector.places, other.places, strict=True
                )
            )
            if contained >= parameters.contained_share * vector.filled:
                yield other


def _keeps_to_label(vector: Vector, wider: Vector) -> bool:
    """A value with a label of its own is no member of the list of a whole section."""
    own, shared = (_nearest_label(each) for each in (vector, wider))
    return own is None or own == shared or vector.candidate.family is not Family.LABEL


def _nearest_label(vector: Vector) -> str | None:
    return min(vector.labels, key=lambda rule: rule.length).label if vector.labels else None
