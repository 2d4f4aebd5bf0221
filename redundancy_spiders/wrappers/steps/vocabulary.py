"""Steps that recognise known words inside a longer text: values, labels, units and names."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Annotated

import msgspec

from redundancy_spiders.values.numbers import NUMBER, signed
from redundancy_spiders.values.phrases import Phrases
from redundancy_spiders.values.ranges import range_around
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Reading
from redundancy_spiders.values.types import find_all, value_type
from redundancy_spiders.wrappers.steps.base import TextStep
from redundancy_spiders.wrappers.steps.cutting import Mark

Marks = Annotated[tuple[Mark, ...], msgspec.Meta(min_length=1)]

_MOST_SHOWN = 3
_GAP = " \n:：,;|/·•-–—"
_WORD_END = re.compile(r"[\s,;|/(]")
_AMOUNT_END = re.compile(r"\d[.,]?$")
_CENTS = re.compile(r"[.,]?(\d\d(?![\d%]|[.,]\d).*)")
_AND = re.compile(r" (?:and|&|und|et|y|e|en|i|och|og|ve|и) ")
_OTHERS = re.compile(r"[,;]? ?(?:\bet\.? al\b\.?|\bu\. ?a\.|\bи др\b\.?|…|\.\.\.)$", re.IGNORECASE)
_NAME_SUFFIX = re.compile(r"(?:[JS]r|I{2,3}|IV|Ph\.? ?D|M\.? ?D|Inc|Ltd)\.?")


class _WordStep(TextStep, frozen=True):
    """A step that may hold hundreds of words, which nobody wants printed."""

    def __str__(self) -> str:
        shown = (_shortened(getattr(self, name)) for name in self.__struct_fields__)
        return f"{self.__struct_config__.tag}({', '.join(filter(None, shown))})"


def _shortened(argument: object) -> str:
    if not isinstance(argument, tuple):
        return repr(argument) if argument else ""
    more = [f"… {len(argument) - _MOST_SHOWN} more"] if len(argument) > _MOST_SHOWN else []
    return f"[{', '.join([*map(repr, argument[:_MOST_SHOWN]), *more])}]" if argument else ""


class OneOf(_WordStep, frozen=True, dict=True):
    """Every piece that is one of these values, however it is spelled; the longest wins."""

    values: tuple[str, ...]

    def apply(self, texts: list[str]) -> list[str]:
        return [text[start:end] for text in texts for start, end in self._known.spans(text)]

    @cached_property
    def _known(self) -> Phrases:
        """Thousands of values take longer to look up in the cache than a text takes to search."""
        return _phrases(self.values)


class AfterOneOf(_WordStep, frozen=True):
    """What follows the first of these values. With none, all but the first `else_words` words."""

    values: tuple[str, ...]
    else_words: Annotated[int, msgspec.Meta(ge=0)] = 0

    def apply(self, texts: list[str]) -> list[str]:
        known = _phrases(self.values)
        return [
            text[span[1] :].lstrip(_GAP)
            if (span := known.first(text))
            else " ".join(text.split()[self.else_words :])
            for text in texts
        ]


class AfterType(_WordStep, frozen=True):
    """What follows the first piece that reads as this type, or the whole value."""

    type: str

    def __post_init__(self) -> None:
        value_type(self.type)

    def apply(self, texts: list[str]) -> list[str]:
        return [
            text[found[0].end :].lstrip(_GAP) if (found := find_all(self.type, text)) else text
            for text in texts
        ]


class FirstWord(_WordStep, frozen=True):
    """The first word, or the longest of the `phrases` that the value starts with."""

    phrases: tuple[str, ...] = ()
    openers: tuple[str, ...] = ()
    """Words that take the next one with them, as `Grand` does."""

    def apply(self, texts: list[str]) -> list[str]:
        return [text[: self._end(text)] for text in texts]

    def _end(self, text: str) -> int:
        span = _phrases(self.phrases).first(text)
        if span and span[0] == 0:
            return _end_of_word(text, span[1])
        end = _end_of_word(text, 0)
        return _end_of_word(text, end + 1) if text[:end] in _phrases(self.openers) else end


class Labelled(_WordStep, frozen=True):
    """What follows one of the `labels`, up to the end of the line or one of the words `until`.

    Where the label ends its line, the value is the next line.
    """

    labels: Marks
    until: tuple[Mark, ...] = ()

    def apply(self, texts: list[str]) -> list[str]:
        values = []
        for text in texts:
            if label := max(_any_of(self.labels).finditer(text), key=_is_set_off, default=None):
                line = text[label.end() :].lstrip(" \n:：").partition("\n")[0]
                stop = _any_of(self.until).search(line) if self.until else None
                values.append(line[: stop.start() if stop else None].rstrip(_GAP))
        return values


class Counted(_WordStep, frozen=True):
    """Every number that one of these units follows, such as the 5 of `5-door`."""

    units: Marks
    ranges: bool | None = None
    """A range is one piece."""

    def apply(self, texts: list[str]) -> list[str]:
        return [self._piece(found) for text in texts for found in self.pattern().finditer(text)]

    def _piece(self, found: re.Match[str]) -> str:
        number = signed(Reading(found["number"], found.start(), 0), found.string)
        whole = self.ranges and range_around(number, "number", found.string, UNKNOWN_NOTATION)
        return whole or number.text

    def pattern(self) -> re.Pattern[str]:
        return _number_before(self.units)


class JoinCents(_WordStep, frozen=True):
    """The texts as one, where cents that have a tag of their own follow a decimal mark."""

    def apply(self, texts: list[str]) -> list[str]:
        joined = ""
        for text in (text for text in texts if text not in ".,"):
            if (cents := _CENTS.fullmatch(text)) and _AMOUNT_END.search(joined):
                whole = joined.rstrip(".,")
                joined = f"{whole}{',' if re.search(r'[.][0-9]{3}$', whole) else '.'}{cents[1]}"
            else:
                joined = f"{joined} {text}".lstrip()
        return [joined] if joined else []


class SplitNames(_WordStep, frozen=True):
    """The names in a list of people. `Le Guin, Ursula K.` stays one name."""

    surname_first: bool = False
    """The site writes names so, which settles `García Márquez, Gabriel José`."""

    def apply(self, texts: list[str]) -> list[str]:
        return [
            name
            for text in texts
            for part in re.split(r"[;\n|·•、]| / ", _OTHERS.sub("", text))
            for joined in self._at_commas(part)
            for name in _at_conjunction(joined)
        ]

    def _at_commas(self, text: str) -> list[str]:
        pieces: list[str] = []
        for piece in filter(None, map(str.strip, re.split(r", ", text))):
            if pieces and _NAME_SUFFIX.fullmatch(piece):
                pieces[-1] += f", {piece}"
            else:
                pieces.append(piece)
        if len(pieces) % 2:
            return pieces
        pairs = list(zip(pieces[::2], pieces[1::2], strict=True))
        if self.surname_first or all(map(_is_one_name, pairs)):
            return [", ".join(pair) for pair in pairs]
        return pieces


def _end_of_word(text: str, start: int) -> int:
    return found.start() if (found := _WORD_END.search(text, start)) else len(text)


def _is_set_off(label: re.Match[str]) -> bool:
    """A label starts a line or has a colon, where the same word in a title does neither."""
    before, after = label.string[: label.start()], label.string[label.end() :]
    return not before or before.endswith("\n") or after.startswith((":", " :", "："))


def _is_one_name(pair: tuple[str, str]) -> bool:
    """A whole name has two words that are more than initials."""
    surname, given = pair
    return " " not in surname or len(re.findall(r"[\w'’-]{2,}", given)) < 2


def _at_conjunction(text: str) -> Iterator[str]:
    """Both sides must be whole names, so that `José Ortega y Gasset` stays one."""
    sides = _AND.split(text.removeprefix("and ").removeprefix("& "))
    yield from sides if all(" " in side for side in sides) else [text]


@lru_cache(maxsize=256)
def _phrases(values: tuple[str, ...]) -> Phrases:
    return Phrases(values)


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Markup may glue a label to its neighbours, so only a lower-case letter continues it."""
    return re.compile(rf"(?:(?<![^\W\d])|(?=[A-Z]))(?:{_choices(words)})(?!(?<=\w)[a-zß-ž])")


@lru_cache(maxsize=256)
def _number_before(units: tuple[str, ...]) -> re.Pattern[str]:
    number = rf"(?:{NUMBER})(?-i:[kKM](?= ))?"
    return re.compile(
        rf"(?<![a-z])(?P<number>{number})[ -]?(?P<unit>{_choices(units)})(?![a-zß-žа-я])", re.I
    )


def _choices(words: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


VocabularyStep = (
    OneOf | AfterOneOf | AfterType | FirstWord | Labelled | Counted | JoinCents | SplitNames
)
