"""Finding the words of a vocabulary in labels and in names from markup."""

import re
from functools import cached_property

from redundancy_spiders.values.spelling import fold

_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")


def folded_words(text: str) -> str:
    """Folded words, also from a name such as `btnSearch` or `search_form`."""
    return fold(_CAMEL_CASE.sub(" ", text))


class Words:
    """Words between spaces. `_` joins a phrase, and `*` stands for any beginning or ending."""

    def __init__(self, words: str) -> None:
        self._words = words.split()

    def occur_in(self, *texts: str) -> bool:
        return any(self._pattern.search(folded_words(text)) for text in texts)

    def spell(self, text: str) -> bool:
        """Whether the text is one of the words and nothing else."""
        return bool(self._pattern.fullmatch(folded_words(text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(self._expression, self._words)))

    @staticmethod
    def _expression(word: str) -> str:
        start = "" if word.startswith("*") else r"\b"
        end = r"\w*" if word.endswith("*") else r"\b"
        return start + fold(word).replace(" ", " ?") + end
