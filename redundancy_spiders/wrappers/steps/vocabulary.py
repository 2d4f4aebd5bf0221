"""Steps that recognise known values inside a longer text."""

import re
from functools import cache

from redundancy_spiders.wrappers.steps.base import TextStep


class OneOf(TextStep, frozen=True):
    """Every piece that is one of these values, in any letter case; the longest wins."""

    values: tuple[str, ...]

    def apply(self, texts: list[str]) -> list[str]:
        pattern = _any_of(self.values)
        return [found for text in texts for found in pattern.findall(text)]


@cache
def _any_of(values: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


VocabularyStep = OneOf
