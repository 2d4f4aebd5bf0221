"""A site's choices: which attributes it shows, how it writes each, and how it names classes."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from html import escape
from pathlib import Path
from random import Random
from typing import TypeAlias

from benchmarks.generated.values import LANGUAGES, Value, Writer

_DATA = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text("utf-8"))
SUBJECTS = {subject: names.split() for subject, names in _DATA["subjects"].items()}

_UTILITIES = "flex mt-2 mb-4 px-3 text-sm text-muted font-bold gap-2 w-full rounded small".split()
_VOID = {"br", "img", "input", "meta"}
_ELEMENTS = {"price": "b", "sum": "b", "sentence": "em", "date": "time", "birthday": "time"}

Record: TypeAlias = dict[str, list[Value]]


@dataclass
class Field:
    name: str
    kind: str
    is_list: bool
    labels: list[str]
    """The singular, and the plural if it has one."""
    key: str
    """What the site's programmers call it, in classes and in JSON."""
    presence: float
    """The share of records that have it."""
    element: str
    joint: str
    """What parts the values of a list: a text, or `li`."""
    placeholder: str | None
    """What stands in place of a missing value, unless its row is left out."""
    decoy: str | None
    place: str = "text"
    """Where else it may stand alone: `attribute`, `meta`, `linked` (JSON-LD) or `script`."""

    @property
    def schema_name(self) -> str:
        return _DATA["schema"].get(self.name, self.name)

    def label(self, record: Record) -> str:
        return self.labels[-1 if len(record.get(self.name, ())) > 1 else 0]


class Template:
    def __init__(self, subject: str, seed: str) -> None:
        self.subject, self._seed = subject, seed
        self.random = random = Random(seed)
        self.language = random.choice(["en"] * 4 + list(LANGUAGES))
        self.writer = Writer(random, self.language)
        self.name = self.writer.text("firm")
        self.classes = random.choice(["meaningful", "meaningful", "bem", "utility", "hashed", None])
        self.has_microdata = self.chance(0.12)
        self.colon = random.choice([":", ":", ""])
        self._indent = random.choice(["", "\n", "\n    "])
        self._types_plainly = self.chance(0.5)
        first, *others = SUBJECTS[subject]
        random.shuffle(others)
        shown = random.randint(3, 6)
        self.absent = others[shown:][: random.randint(1, 2)]
        self.title = self._field(first)
        self.title.presence = 1
        self.fields = [self._field(name) for name in others[:shown]]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _field(self, name: str) -> Field:
        choice = self.random.choice
        kinds, *labels = _DATA["attributes"][name].split(" | ")
        kind = _DATA["kinds"].get(self.subject, {}).get(name, kinds.split()[0])
        spoken = choice(labels[list(LANGUAGES).index(self.language)].split(","))
        english = choice(labels[0].split(",")).split("/")[0]
        decoys = {
            "price": ["struck", "struck", "shipping", "cents", None],
            "sum": ["monthly", "struck", None],
            "date": ["updated", None],
        }
        return Field(
            name=name,
            kind=kind,
            is_list=kinds.endswith(" list"),
            labels=spoken.split("/"),
            key=choice([name, english.lower().strip(".").replace(" ", "_")]),
            presence=choice([1, 1, 1, 0.85, 0.6]),
            element=choice(["", "", "span", "span", _ELEMENTS.get(kind, "a")]),
            joint=choice([", ", ", ", " / ", "; ", " ", "li"]),
            placeholder=choice([None, None, None, self.writer.word("placeholder")]),
            decoy=choice(decoys.get(kind, [None] * 11 + ["footnote"])),
        )

    def records(self, count: int) -> list[Record]:
        """Records with different names. On some sites the first few have no second value."""
        single = self.random.choice([0, 0, 4])
        records: dict[str, Record] = {}
        while len(records) < count:
            record = self.record(1 if len(records) < single else 4)
            records.setdefault(self.name_of(record), record)
        return list(records.values())

    def record(self, longest: int = 3) -> Record:
        record = {}
        for field in [self.title, *self.fields]:
            if self.chance(field.presence):
                count = self.random.randint(1, longest) if field.is_list else 1
                values = [self.writer.value(field.kind) for _ in range(count)]
                record[field.name] = list(dict.fromkeys(values))
        return record

    def name_of(self, record: Record) -> str:
        return record[self.title.name][0].shown

    def link(self, record: Record) -> str:
        number = Random(self._seed + self.name_of(record)).randrange(10**4, 10**7)
        return f"/{self.subject}/{number}"

    def truth(self, record: Record) -> dict[str, list[str | list[str]]]:
        fields = [field for field in [self.title, *self.fields] if field.name in record]
        return {f.name: [self._spellings(f, value) for value in record[f.name]] for f in fields}

    def _spellings(self, field: Field, value: Value) -> str | list[str]:
        shown, plain = value.shown.replace("\xa0", " "), str(value.plain)
        if shown == plain:
            return shown
        is_number = field.kind not in ("date", "birthday")
        if field.place != "text" or (is_number and self._types_plainly):
            return [plain, shown]
        return [shown, plain]

    def tag(self, name: str, role: str, *children: str, **attributes: object) -> str:
        """An element whose class stands for `role`, in the site's way of naming classes."""
        attributes = {"class": self._class(role), **attributes}
        written = "".join(
            f' {key.replace("_", "-")}="{escape(str(value))}"'
            for key, value in attributes.items()
            if value is not None
        )
        if name in _VOID:
            return f"<{name}{written}>"
        return f"<{name}{written}>{self._indent.join(filter(None, children))}</{name}>"

    def _class(self, role: str) -> str | None:
        if not role or not self.classes:
            return None
        random = Random(self._seed + role)
        return {
            "meaningful": role.replace("_", "-"),
            "bem": f"{self.subject}__{role}",
            "utility": " ".join(random.sample(_UTILITIES, random.randint(1, 2))),
            "hashed": f"css-{random.getrandbits(24):06x}",
        }[self.classes]
