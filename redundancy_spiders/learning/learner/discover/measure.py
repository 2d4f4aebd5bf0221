"""All the features of a discovered candidate."""

from __future__ import annotations

from collections.abc import Sequence

from redundancy_spiders.learning.learner.discover import features, furniture, layout_features
from redundancy_spiders.learning.learner.discover.layout import Layout
from redundancy_spiders.learning.learner.measure.traits import TRAITS, measure_traits
from redundancy_spiders.learning.learner.measuring import Measured
from redundancy_spiders.learning.learner.propose.candidates import Candidate

_OF_A_LAYOUT = layout_features.FEATURES | furniture.FEATURES
SIGNS = features.FEATURES.signs | _OF_A_LAYOUT.signs | TRAITS.signs


def measure(candidates: Sequence[Candidate]) -> Measured:
    """Roles ask again about the chosen ones, and each is measured once."""
    rows = [each.search.site.recall((measure, each), _rows, each) for each in candidates]
    meaning = features.FEATURES.of_rows([row for row, _ in rows])
    place = _OF_A_LAYOUT.of_rows([row for _, row in rows])
    return meaning.beside(place).beside(measure_traits(candidates))


def _rows(candidate: Candidate) -> tuple[list[float], list[float]]:
    return features.FEATURES.row(candidate), _OF_A_LAYOUT.row(Layout(candidate))
