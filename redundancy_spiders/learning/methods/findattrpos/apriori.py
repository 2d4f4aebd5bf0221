"""The search for the most attributes whose positions agree with one record on each page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from redundancy_spiders.learning.methods.findattrpos.parameters import Parameters

Pairs: TypeAlias = Mapping[int, int]
"""For each page, the records that match it, as a set of bits."""

_DIGITS = 6  # Sums that differ only by rounding are a tie.


class Placement(NamedTuple):
    """An attribute at a position."""

    attribute: str
    xpath: str
    pairs: Pairs
    similarity: float
    """The mean over its pages, which settles a tie."""


class Configuration(NamedTuple):
    placements: tuple[int, ...]
    pairs: Pairs


def best_configuration(placements: Sequence[Placement], parameters: Parameters) -> list[Placement]:
    """The largest set with enough support, and the best supported of its size.

    Of equal sets, the one with the more similar texts wins, and then the earlier placements.
    """

    def rank(each: Configuration) -> tuple[int, float, tuple[int, ...]]:
        similarity = sum(placements[index].similarity for index in each.placements)
        return -len(each.pairs), -round(similarity, _DIGITS), each.placements

    best = Configuration((), {})
    level = [Configuration((index,), each.pairs) for index, each in enumerate(placements)]
    least: float = parameters.beta
    while level := sorted((each for each in level if len(each.pairs) >= least), key=rank):
        best = level[0]
        if len(best.placements) > 1:
            least = max(least, parameters.beta_share * len(best.pairs))
            level = level[: parameters.widest_level]
        level = list(_extended(level, placements))
    return [placements[index] for index in best.placements]


def best_supported(
    configuration: Sequence[Placement],
    placements: Sequence[Placement],
    parameters: Parameters,
) -> dict[str, tuple[Placement, int]]:
    """Each attribute's position that agrees with the others' record on most pages, and that count.

    The largest configuration tells which record a page is about. But it may fit only the few pages
    that show every attribute, so its own positions need not be the usual ones.
    """
    chosen = {each.attribute: (each, 0) for each in configuration}
    for attribute in dict.fromkeys(each.attribute for each in (*configuration, *placements)):
        others = [each for each, _ in chosen.values() if each.attribute != attribute]
        records = _common_records(others)
        options = [each for each in placements if each.attribute == attribute]
        supported = ((each, _support(each, records if others else each.pairs)) for each in options)
        best, support = max(supported, key=lambda pair: (pair[1], pair[0].similarity))
        least = max(
            parameters.beta, parameters.beta_share * max(count for _, count in chosen.values())
        )
        if attribute in chosen or support >= least:
            chosen[attribute] = best, support
    return chosen


def _common_records(placements: Sequence[Placement]) -> Pairs:
    """For each page, the records that match at all the positions that match any there."""
    records: dict[int, int] = {}
    for placement in placements:
        for page, own in placement.pairs.items():
            records[page] = records.get(page, own) & own
    return records


def _support(placement: Placement, records: Pairs) -> int:
    return sum(bool(own & records.get(page, 0)) for page, own in placement.pairs.items())


def _extended(
    level: Sequence[Configuration], placements: Sequence[Placement]
) -> Iterator[Configuration]:
    """Join the sets that differ in one item. The same record must match on the same page."""
    by_rest: dict[tuple[int, ...], list[tuple[int, Pairs]]] = {}
    for members, pairs in level:
        for at, member in enumerate(members):
            by_rest.setdefault(members[:at] + members[at + 1 :], []).append((member, pairs))
    seen = set()
    for rest, options in by_rest.items():
        for at, (first, pairs) in enumerate(options):
            for second, others in options[:at]:
                members = tuple(sorted((*rest, first, second)))
                if placements[first].attribute == placements[second].attribute or members in seen:
                    continue
                seen.add(members)
                shared = {
                    page: both
                    for page, records in pairs.items()
                    if (both := records & others.get(page, 0))
                }
                yield Configuration(members, shared)
