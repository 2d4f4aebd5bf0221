"""Made-up values, in the language and notation of one site."""

from __future__ import annotations

import tomllib
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

LANGUAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
_ANY_LANGUAGE = LANGUAGES.pop("any")

_COUNTS = {"few": (1, 9), "count": (2, 900), "large": (300, 2_000_000), "year": (1961, 2024)}
_CODES = {
    "code": ["??-#####", "#######", "?###?##"],
    "doi": ["10.####/??.####.###"],
    "phone": ["+## ### ######", "(0##) ###-####"],
    "version": ["#.#.#", "#.##"],
}
_TITLES = ["{0}"] * 5 + ["{0} {link} {1}"] * 5 + ["{0} {n}", "{0}: {1}", "{0} - {1}", "{0} ({1})"]
_FIRST_DAYS = {"date": date(2016, 1, 1), "birthday": date(1988, 1, 1)}
_DAYS = 3000


class Value(NamedTuple):
    shown: str
    plain: str | int | float
    """As a program would store it."""


class Writer:
    def __init__(self, random: Random, language: str) -> None:
        self.random = random
        self.words = _ANY_LANGUAGE | LANGUAGES[language]
        self.phrases = self.words["phrases"]
        self._date = random.choice(self.words["dates"])
        self._price = random.choice(self.words["prices"])
        self._codes = {kind: random.choice(shapes) for kind, shapes in _CODES.items()}
        self._case = random.choice([str.title, _capital])

    def all(self, kind: str) -> list[str]:
        return self.words[kind].split(",")

    def word(self, kind: str) -> str:
        return self.random.choice(self.all(kind))

    def value(self, kind: str) -> Value:
        between = self.random.randint
        match kind:
            case "price":
                return self.money(between(3, 400) + self.random.choice([0, 10, 49, 50, 99]) / 100)
            case "sum":
                return self.money(between(40, 900) * 500)
            case "date" | "birthday":
                day = _FIRST_DAYS[kind] + timedelta(between(0, _DAYS))
                month = self.all("month")[day.month - 1]
                shown = self._date.format(d=day.day, m=day.month, y=day.year, month=month)
                return Value(shown, day.isoformat())
            case "rating":
                rating = between(15, 50) / 10
                return Value(self._number(f"{rating}"), rating)
            case "minutes" | "area":
                amount = between(12, 190)
                return Value(f"{amount} {self.phrases.get(kind, 'm²')}", amount)
            case _ if kind in _COUNTS:
                count = between(*_COUNTS[kind])
                return Value(str(count) if kind == "year" else self._number(f"{count:,}"), count)
        text = self.text(kind)
        return Value(text, text)

    def money(self, amount: float) -> Value:
        if isinstance(amount, int):
            return Value(self._price.format(self._number(f"{amount:,}")), amount)
        return Value(self._price.format(self._number(f"{amount:,.2f}")), f"{amount:.2f}")

    def text(self, kind: str) -> str:
        choice = self.random.choice
        match kind:
            case "title":
                names = self._case(self._thing()), self._case(self._thing())
                return choice(_TITLES).format(
                    *names, link=self.word("link"), n=choice(range(2, 99))
                )
            case "person":
                initial = choice(["", "", "", f"{self.word('given')[0]}. "])
                return f"{self.word('given')} {initial}{self.word('family')}"
            case "firm":
                return f"{_capital(self.word('noun'))} {self.word('suffix')}"
            case "sentence":
                count = self.random.randint(2, 3)
                parts = [
                    f"{self._thing()} {self.word('link')} {self._thing()}" for _ in range(count)
                ]
                return _capital(", ".join(parts)) + "."
            case _ if kind in _CODES:
                marks = {"#": "123456789", "?": "ABCDEFGHKMPRTX"}
                return "".join(choice(marks.get(mark, mark)) for mark in self._codes[kind])
        return self.word(kind)

    def _thing(self) -> str:
        return f"{self.word('adjective')} {self.word('noun')}"

    def _number(self, english: str) -> str:
        return english.translate(str.maketrans(",.", self.words["marks"]))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
