"""Durations, lengths and masses, with their units."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from redundancy_spiders.values.numbers import (
    BARE_DECIMALS,
    NUMBER,
    PLAIN_FRACTION,
    SCALE,
    VULGAR_FRACTION,
    signed,
    tidy,
    with_fraction,
)
from redundancy_spiders.values.reading import Notation, Reading

_THOUSANDS = "mil(?= )|tys|tis|тыс|тис|bin|t(?=km)"  # As in `45 mil km` and `120 Tkm`.
_FRACTION = f"{VULGAR_FRACTION}|{PLAIN_FRACTION}"
_JOINING_WORDS = frozenset({"", *"and & et und y e en i и".split()})


class Measure:
    """Finds quantities of one dimension, and sums compound ones such as `6 ft 3 in`."""

    def __init__(self, units: Mapping[str, tuple[float, str]], compounds: str) -> None:
        """`units` gives each unit's size and spellings; `compounds`, the units that may follow."""
        self._sizes = {unit: size for unit, (size, _) in units.items()}
        self._units = {
            spelling: unit
            for unit, (_, spellings) in units.items()
            for spelling in spellings.split()
        }
        self._followers = {pair for run in compounds.split(",") for pair in pairwise(run.split())}
        spellings = "|".join(map(re.escape, sorted(self._units, key=len, reverse=True)))
        self._pattern = re.compile(
            rf"(?=\.?\d|{VULGAR_FRACTION})(?P<number>{NUMBER}|{BARE_DECIMALS})?"
            rf"(?:[ -]?(?P<fraction>{_FRACTION}))?"
            rf"{SCALE}(?P<thousands> ?(?:{_THOUSANDS})\.?)?"
            rf"[ -]?(?P<unit>{spellings})(?![a-zà-žа-я²/])\.?",
            re.IGNORECASE,
        )

    def find(self, text: str, notation: Notation) -> Iterator[Reading]:
        last: Reading | None = None
        for match in self._pattern.finditer(text):
            if (unit := self._units.get(match["unit"].lower())) is None:
                continue
            size = self._sizes[unit]
            amount = with_fraction(match, notation)
            if match["thousands"]:
                amount = tidy(amount * 1000)
            start, magnitude = match.start(), size * amount
            if (
                last
                and (last.unit, unit) in self._followers
                and text[last.end : start].strip(" ,") in _JOINING_WORDS
            ):
                start, magnitude = last.start, magnitude + (last.magnitude or 0)
                amount = tidy(round(magnitude / size, 9))
            elif last:
                yield signed(last, text)
            last = Reading(text[start : match.end()], start, amount, unit, magnitude)
        if last:
            yield signed(last, text)


LENGTH = Measure(
    {
        "mm": (0.001, "mm"),
        "cm": (0.01, "cm см centimeters centimetres"),
        "m": (1, "m м meter meters metre metres metros"),
        "km": (
            1000,
            "km kms км 公里 χλμ กม キロ kilometers kilometres kilometer kilómetros quilômetros",
        ),
        "mil": (10_000, "mil"),  # The Scandinavian mile.
        "in": (0.0254, "in inch inches \" ″ ” ''"),
        "ft": (0.3048, "ft foot feet ' ′ ’"),
        "mi": (1609.344, "mi mile miles millas milhas meilen"),
    },
    compounds="ft in, m cm",
)
MASS = Measure(
    {
        "g": (0.001, "g gram grams gramm grammes gramas gramos"),
        "kg": (1, "kg kgs кг kilo kilos kilogram kilograms"),
        "oz": (0.028349523125, "oz ounce ounces"),
        "lb": (0.45359237, "lb lbs pound pounds"),
        "st": (6.35029318, "stone"),
    },
    compounds="st lb oz",
)
_TIME = Measure(
    {
        "d": (1440, "day days día días dia dias jour jours tage giorni dagen dni дня дней"),
        "h": (
            60,
            "h hr hrs hour hours hora horas heure heures "
            "std stunde stunden ora ore uur godz saat ч час часа часов 時間 小时 시간",
        ),
        "min": (
            1,
            "m mn min mins minute minutes minuten minuto minutos "
            "minuti minut minuter perc dk dakika мин минут минута минуты 分 分钟 분",
        ),
        "s": (1 / 60, "sec secs second seconds"),
    },
    compounds="d h min s, d min",
)
_ISO_DURATION = re.compile(
    r"\bP(?:0Y0M)?(?:(?P<days>\d{1,4})D)?T?(?=\d+[HMS.]|(?<=D)\b)"
    r"(?:(?P<h>\d{1,6})H)?(?:(?P<m>\d{1,6})M)?(?:(?P<s>\d{1,9})(?:\.\d+)?S)?\b(?<=[DHMS])"
)
_HOURS_MINUTES = re.compile(
    r"\b(\d{1,2})(?:h(\d\d)|:(\d\d)(?::(\d\d))?)\b(?! ?(?:m|[ap]\.?m))", re.I
)


def find_durations(text: str, notation: Notation) -> Iterator[Reading]:
    """Durations in minutes: `117 min`, `1 hr 57 mins`, `1h57`, `1:57:00` or `PT1H57M`."""
    compact = [
        *(_minutes(m, *m.groups()) for m in _ISO_DURATION.finditer(text)),
        *(_minutes(m, None, m[1], m[2] or m[3], m[4]) for m in _HOURS_MINUTES.finditer(text)),
    ]
    worded = [
        found._replace(value=tidy(round(found.magnitude or 0, 2)), unit=None)
        for found in _TIME.find(text, notation)
        if not any(other.start <= found.start < other.end for other in compact)
    ]
    # A unit makes a duration sure, where 20:15 may be a time of day.
    return iter(worded + compact)


def _minutes(match: re.Match[str], *parts: str | None) -> Reading:
    days, hours, minutes, seconds = (int(part or 0) for part in parts)
    total = tidy(round(60 * (24 * days + hours) + minutes + seconds / 60, 2))
    return Reading(match[0], match.start(), total, magnitude=total)
