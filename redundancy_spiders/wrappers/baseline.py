"""What a wrapper remembers of the site as it was at training."""

from __future__ import annotations

from redundancy_spiders.wrappers.part import Part


class Baseline(Part, frozen=True):
    fill_rates: dict[str, float] = {}
