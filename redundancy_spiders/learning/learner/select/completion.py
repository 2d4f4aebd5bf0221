"""A list shortens its long titles, and mostly has them whole in an attribute."""

from __future__ import annotations

from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.wrappers.steps.cutting import RemoveSuffix

_ELLIPSES = ("...", "…")


def completed(candidate: Candidate) -> Candidate:
    """The column that has the same values but none cut short, unless an example is cut short."""
    search = candidate.search
    typed = (value for at in search.typed for value in search.known[at])
    shown = _with_ellipses(candidate).values
    short = next((at for at, values in enumerate(shown) if any(map(_is_short, values))), None)
    if short is None or candidate.is_list or any(map(_is_short, typed)):
        return candidate
    likely = (c for c in search.site.columns if _completes(c.values(short), shown[short]))
    for column in sorted(likely, key=lambda column: column.fragility):
        whole = Candidate(search, (column,), is_list=False).replayed()
        if all(map(_completes, whole.values, shown)):
            return whole
    return candidate


def _with_ellipses(candidate: Candidate) -> Candidate:
    """Where most values have one, it was cut off as the template's."""
    column = candidate.column
    is_cut_off = any(
        isinstance(s, RemoveSuffix) and _is_short(s.text) for s in column.rule.steps[-1:]
    )
    if is_cut_off and column.parent and not candidate.search.typed:
        return Candidate(candidate.search, (column.parent,), candidate.is_list)
    return candidate


def _is_short(value: str) -> bool:
    return value.endswith(_ELLIPSES)


def _completes(whole: Texts, shown: Texts) -> bool:
    if not (whole and shown and _is_short(shown[0])):
        return whole[:1] == shown
    start = shown[0].rstrip(". …")
    return whole[0].startswith(start) and not whole[0].startswith(shown[0])
