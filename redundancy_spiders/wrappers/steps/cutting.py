"""Steps that cut, split and choose texts at literal marks."""

import re
from typing import Annotated

import msgspec

from redundancy_spiders.wrappers.steps.base import TextStep

Mark = Annotated[str, msgspec.Meta(min_length=1)]

LIST_SEPARATORS = (", ", "; ", " | ", " / ", " · ", " • ", "、", "，")

_NOTE = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])")


class After(TextStep, frozen=True):
    """What follows the first `text`. A value without it is dropped, so it can be a label."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.partition(self.text)[2].strip() for text in texts if self.text in text]


class AfterLast(TextStep, frozen=True):
    """What follows the last `text`, or the whole value."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.rpartition(self.text)[2].strip() for text in texts]


class Before(TextStep, frozen=True):
    """What precedes the first `text`, or the whole value."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.partition(self.text)[0].strip() for text in texts]


class BeforeLast(TextStep, frozen=True):
    """What precedes the last `text`, or the whole value."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.rsplit(self.text, 1)[0].strip() for text in texts]


class RemovePrefix(TextStep, frozen=True):
    """The value without `text` at its start."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.removeprefix(self.text).strip() for text in texts]


class RemoveSuffix(TextStep, frozen=True):
    """The value without `text` at its end."""

    text: Mark

    def apply(self, texts: list[str]) -> list[str]:
        return [text.removesuffix(self.text).strip() for text in texts]


class RemoveNotes(TextStep, frozen=True):
    """The value without whatever stands in round or square brackets."""

    def apply(self, texts: list[str]) -> list[str]:
        return [_NOTE.sub("", text).strip() for text in texts]


class Split(TextStep, frozen=True):
    """The pieces between any of the separators."""

    at: tuple[Mark, ...]

    def apply(self, texts: list[str]) -> list[str]:
        for separator in self.at:
            texts = [piece for text in texts for piece in text.split(separator)]
        return [stripped for text in texts if (stripped := text.strip())]


class Join(TextStep, frozen=True):
    """All the values as one."""

    by: str

    def apply(self, texts: list[str]) -> list[str]:
        return [self.by.join(texts)] if texts else []


class Take(TextStep, frozen=True):
    """One value: 0 is the first and -1 the last."""

    index: int

    def apply(self, texts: list[str]) -> list[str]:
        return [texts[self.index]] if -len(texts) <= self.index < len(texts) else []


class Drop(TextStep, frozen=True):
    """All but these values, such as a site's word for "unknown"."""

    values: tuple[str, ...]

    def apply(self, texts: list[str]) -> list[str]:
        return [text for text in texts if text not in self.values]


CuttingStep = (
    After
    | AfterLast
    | Before
    | BeforeLast
    | RemovePrefix
    | RemoveSuffix
    | RemoveNotes
    | Split
    | Join
    | Take
    | Drop
)
