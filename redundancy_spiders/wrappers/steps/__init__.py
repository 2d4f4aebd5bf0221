"""The closed set of text steps. None takes a regular expression or runs code."""

from typing import TypeAlias

from redundancy_spiders.wrappers.steps.cutting import CuttingStep
from redundancy_spiders.wrappers.steps.reading import ReadingStep
from redundancy_spiders.wrappers.steps.vocabulary import VocabularyStep

Step: TypeAlias = CuttingStep | ReadingStep | VocabularyStep
