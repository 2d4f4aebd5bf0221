"""The attributes that people collect, of any subject, found by what a user calls a column.

They are data in `seeds/lexicon/`, whose README gives the format.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from configparser import ConfigParser
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from redundancy_spiders.tables.domains.loading import built_in_root
from redundancy_spiders.values.spelling import fold, singular

_GENERAL = "general.ini"
_SEPARATOR = re.compile(r"[,;] ")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# These say how a value is given, and the words beside them say of what: `author_name`.
_FORM_WORDS = frozenset("name names text value count number num total list of".split())
# What follows these only narrows the words before: `date of issue`, `precio de venta`.
_PREPOSITIONS = frozenset("of per in at on for de del da do du di della des der van".split())
_SHORTEST_COMPOUND_HEAD = 5  # `Verkaufspreis` is a `Preis`, but `update` is no `date`.
_IDEOGRAPHIC = re.compile("[\u3040-\u9fff\uac00-\ud7af]{2,}")


@dataclass(frozen=True)
class Term:
    name: str
    type: str
    is_list: bool
    form: str | None
    """What a value looks like, as a key of `forms`."""
    is_vague: bool
    """Markup uses its names for anything, as it does `title` and `text`."""
    names: tuple[str, ...]
    """Its other English names and abbreviations, as columns, classes and keys have them."""
    markup: tuple[str, ...]
    """Its names in schema.org, Open Graph, Dublin Core and `citation_*` tags."""
    labels: tuple[str, ...]
    """What a page may call it, in every language: its name and `names` come first."""
    units: tuple[str, ...]
    """Words and signs that stand right before or after its value."""
    values: tuple[str, ...]
    """Typical values, if it has few."""
    words: tuple[str, ...]
    """Those that its values often hold."""
    icons: tuple[str, ...]


@cache
def forms() -> dict[str, re.Pattern[str]]:
    text = (built_in_root() / "lexicon/forms.toml").read_text(encoding="utf-8")
    return {name: re.compile(pattern) for name, pattern in tomllib.loads(text).items()}


@cache
def word_list(name: str) -> frozenset[str]:
    """The words in one of the lexicon's text files."""
    return frozenset((built_in_root() / f"lexicon/{name}.txt").read_text(encoding="utf-8").split())


@cache
def terms() -> tuple[Term, ...]:
    """All terms, the general ones first."""
    files = sorted((built_in_root() / "lexicon").glob("*.ini"))
    lexicon = ConfigParser(interpolation=None)
    lexicon.read(sorted(files, key=lambda file: file.name != _GENERAL), encoding="utf-8")
    return tuple(_term(name, dict(lexicon.items(name, raw=True))) for name in lexicon.sections())


def terms_for(name: str) -> list[Term]:
    """The terms that a column's name may mean, best first.

    Those that have the whole name come first, and then those of its head, so that `releaseDate`
    gives `release_date` and then `date`. Case, accents, plurals and language do not matter.
    """
    return list(_terms_for(name))


@lru_cache(maxsize=1 << 14)
def terms_named(text: str) -> tuple[Term, ...]:
    """The terms that have this very text among their names, in the singular or the plural."""
    return tuple(dict.fromkeys(_called(words))) if (words := _words(text)) else ()


@lru_cache(maxsize=1 << 14)
def _terms_for(name: str) -> tuple[Term, ...]:
    words = _words(name)
    found = _called(words or [name.strip()])
    if found:
        words = _words(found[0].name)
    found += _first_known(_heads(words))
    return tuple(dict.fromkeys(found or _first_known(_remnants(words))))


def _term(name: str, entry: Mapping[str, str]) -> Term:
    def listed(key: str) -> tuple[str, ...]:
        return tuple(filter(None, _SEPARATOR.split(entry.get(key, ""))))

    labels = (name.replace("_", " "), *listed("names"), *listed("labels"))
    return Term(
        name=name,
        type=entry.get("type", "text"),
        is_list=entry.get("list") == "yes",
        form=entry.get("form"),
        is_vague=entry.get("vague") == "yes",
        names=listed("names"),
        markup=listed("markup"),
        labels=tuple(dict.fromkeys(labels)),
        units=listed("units"),
        values=listed("values"),
        words=listed("words"),
        icons=listed("icons"),
    )


def _words(name: str) -> list[str]:
    return fold(_CAMEL_HUMP.sub(" ", name).replace("%", " percent ")).split()


def _heads(words: list[str]) -> Iterator[list[str]]:
    """The shorter phrases that name the same kind of thing, the longest first."""
    telling = [word for word in words if word not in _FORM_WORDS]
    if telling != words:
        yield telling
    while words and words[0] in _FORM_WORDS:
        words = words[1:]
    end = next((n for n, word in enumerate(words) if n and word in _PREPOSITIONS), len(words))
    for start in range(0 if end < len(words) else 1, end):
        yield words[start:end]


def _remnants(words: list[str]) -> Iterator[list[str]]:
    """For a name without a known head: its first words (`price_usd`), or a compound's end."""
    for end in range(len(words) - 1, 0, -1):
        yield words[:end]
    last = words[-1] if words else ""
    for start in range(1, len(last)):
        if len(last) - start >= _SHORTEST_COMPOUND_HEAD or _IDEOGRAPHIC.fullmatch(last, start):
            yield [last[start:]]


def _first_known(phrases: Iterable[list[str]]) -> list[Term]:
    return next(filter(None, map(_called, phrases)), [])


def _called(words: list[str]) -> list[Term]:
    """The terms with this spelling, in the singular or the plural."""
    key = "".join(words)
    numbers = [key, f"{key}s", key.removesuffix("s"), re.sub("ies$", "y", key)]
    found: list[Term] = []
    for index, spelling in product(_indexes(), numbers):
        found += index.get(spelling, ())
    return found or [*_by_stem().get(singular(key), ())]


@cache
def _indexes() -> tuple[dict[str, list[Term]], ...]:
    """The terms by each spelling, from the surest kind of spelling to the least sure."""
    return (
        _index(lambda term: [term.name]),
        _index(lambda term: term.names),
        _index(lambda term: (*term.labels[len(term.names) + 1 :], *term.markup)),
    )


def _index(spellings: Callable[[Term], Iterable[str]]) -> dict[str, list[Term]]:
    index: dict[str, list[Term]] = defaultdict(list)
    for term in terms():
        for spelling in spellings(term):
            index[fold(spelling).replace(" ", "") or spelling].append(term)
    return index


@cache
def _by_stem() -> dict[str, list[Term]]:
    """For the plurals of other languages, where no exact spelling is known."""
    index: dict[str, list[Term]] = defaultdict(list)
    for key, found in _indexes()[-1].items():
        index[singular(key)] += found
    return index
