"""What a header says: a column's name, and perhaps its type."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from redundancy_spiders.tables.model import ColumnHeader, TableError
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import PAIRS, TYPES

_NAMING_WORDS = fold(
    "title name titulo nome nombre titre nom titel titolo naam tytul nazwa nazev navn namn nimi "
    "cim nev baslik isim название имя назва наименование τιτλος ονομα "
    "タイトル 名前 名称 标题 제목 이름"
).split()
_DECLARATIONS = [*TYPES, PAIRS, "list"]
_LIKENESS_OF_A_TYPO = 0.75
_MARKS = "\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff"  # Parts of words that \w leaves out.
_BETWEEN_WORDS = re.compile(rf"[^\w.{_MARKS}-]+")


def column_name(header: str) -> str:
    """One name for `MPAA Rating`, ` mpaa_rating ` and `Mpaa  rating:`."""
    words = _BETWEEN_WORDS.split(unicodedata.normalize("NFKC", header).replace("İ", "i").lower())
    return "_".join(filter(None, words)).strip(".-")


def read_header(header: str) -> ColumnHeader:
    """The column that a header such as `Cast`, `price:money` or `prices:money:list` heads."""
    parts = header.split(":")
    declared = []
    while len(parts) > 1 and (word := parts[-1].strip().lower()) in _DECLARATIONS:
        declared.append(word)
        parts.pop()
    if len(parts) > 1 and (meant := get_close_matches(word, _DECLARATIONS, 1, _LIKENESS_OF_A_TYPO)):
        raise TableError(f"the header {header!r} names no type. Did you mean {meant[0]!r}?")
    type_name = next((word for word in declared if word != "list"), None)
    return ColumnHeader(column_name(" ".join(parts)), type_name, is_list="list" in declared)


def refuse_repeated_headers(headers: Iterable[str]) -> None:
    """Headers that differ only in case or spacing are one column. `($)` and `(€)` are two."""
    first: dict[str, str] = {}
    for header in headers:
        name = read_header(header).name
        if name and _signs(earlier := first.setdefault(name, header)) != _signs(header):
            raise TableError(
                f"the columns {earlier!r} and {header!r} would both be called {name}, since a "
                "name keeps only letters and digits. Spell out how they differ."
            )


def _signs(header: str) -> list[str]:
    narrow = unicodedata.normalize("NFKC", header)
    return [sign for sign in narrow if sign in "%‰#" or unicodedata.category(sign)[0] == "S"]


def write_header(column: ColumnHeader) -> str:
    parts = [column.name, column.type]
    if column.is_list:
        parts.append("list")
    return ":".join(filter(None, parts))


def is_naming(header: str) -> bool:
    """Whether a header is a word for the name of an entity, in some major language."""
    return fold(header) in _NAMING_WORDS
