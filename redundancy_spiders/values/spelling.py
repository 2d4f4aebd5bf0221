"""Comparing texts through differences of case, accents, punctuation and articles."""

import re
import unicodedata
from functools import lru_cache

ARTICLES = frozenset("the a an le la les l el los las il lo gli o os as der die das het de".split())

_WORD = re.compile(r"[^\W_]+")
_TRAILING_ARTICLE = re.compile(rf", ?(?:{'|'.join(sorted(ARTICLES))})'?$", re.IGNORECASE)
_PLURAL_ENDING = re.compile(r"(?<=\w{3})(?:ies|y| ?e?s|e(?: ?s)?|e? ?n|i|a|o)\b")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
# Only Latin, Greek and Cyrillic accents: in other scripts a mark tells words apart.
_ACCENTS = re.compile("[\u0300-\u036f]")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED)


@lru_cache(maxsize=1 << 17)
def fold(text: str) -> str:
    """The words of a text in lower case, without accents or punctuation."""
    return " ".join(_WORD.findall(without_accents(text.casefold())))


def name_key(text: str) -> str:
    """One key for `The Lord of the Rings` and `Lord of the Rings, The`."""
    words = fold(_TRAILING_ARTICLE.sub("", text).replace("&", " and ")).split()
    return "".join(words[1:] if len(words) > 1 and words[0] in ARTICLES else words)


def singular(folded: str) -> str:
    """Folded words without the endings that plurals change, so that `genre s` meets `genre`."""
    return _PLURAL_ENDING.sub("", folded)
