"""Numbers, however their digits are grouped."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from redundancy_spiders.values.reading import Notation, Reading

NUMBER = (
    r"(?<![\d.,])(?:"
    r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d{1,2})?(?!\d)"  # 26 900
    r"|\d{1,3}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?(?!\d)"  # 28,360.50 and 1,23,456
    r"|\d{1,3}(?:\.\d{3})+(?:,\d+)?(?!\d)"  # 28.360,50
    r"|\d{1,30}(?:[.,]\d+)?(?!\d)"
    r")"
)
_SCALE_WORDS = {
    1e3: "k thousand тыс тис 千 천",
    1e4: "万 萬 만",
    1e5: "lakh lakhs",
    1e6: "million millions millionen millones millón milhão milhões milioni milione miljoen "
    "milyon mio mln млн",
    1e7: "crore crores",
    1e8: "亿 億 억",
    1e9: "billion bn milliard milliards milliarden miliardi miljard milyar bilhão bilhões mrd "
    "mld млрд",
    1e12: "trillion",
}
SCALES = {word: size for size, words in _SCALE_WORDS.items() for word in words.split()}
# M and B are also sizes, metres and bytes. They count as capitals that touch the number.
SCALE = rf"(?P<scale> ?(?i:{'|'.join(SCALES)})(?![A-Za-zà-žА-я])|(?-i:[MB])(?![^\W_]))?"
_SCALE_LETTERS = {"m": 1e6, "b": 1e9}
VULGAR_FRACTION = "[¼-¾⅐-⅞]"

_SIGNED = re.compile(
    rf"(?P<minus>(?<![\w)])[-−])?(?:(?P<number>{NUMBER})|(?={VULGAR_FRACTION}))"
    rf"(?: ?(?P<fraction>{VULGAR_FRACTION}))?{SCALE}"
)
_GROUP_MARKS = str.maketrans("", "", " '’")


def to_number(digits: str, notation: Notation, scale: str | None = None) -> int | float:
    """The value of a match of NUMBER. Unless the notation says so, `1.234` is over a thousand."""
    digits = digits.translate(_GROUP_MARKS)
    mark = _decimal_mark(digits) or notation.decimal
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    whole = whole.replace(".", "").replace(",", "")
    if not fraction and not scale:
        return int(whole)
    return tidy(float(f"{whole}.{fraction}") * _size_of(scale))


def _size_of(scale: str | None) -> float:
    word = (scale or "").strip().casefold()
    return SCALES.get(word) or _SCALE_LETTERS.get(word, 1)


def with_fraction(number: re.Match[str], notation: Notation) -> int | float:
    """The value of a match with the groups `number`, `fraction` and `scale`, as of `2½`."""
    whole = to_number(number["number"] or "0", notation, number["scale"])
    if not (fraction := number["fraction"]):
        return whole
    above, slash, below = fraction.partition("/")
    part = int(above) / int(below) if slash else unicodedata.numeric(fraction)
    return tidy(whole + part * _size_of(number["scale"]))


def tidy(number: float) -> int | float:
    """A whole number as an int, and any other without the noise of binary arithmetic."""
    rounded = round(number, 9)
    return int(rounded) if rounded == int(rounded) else rounded


def find_numbers(text: str, notation: Notation) -> Iterator[Reading]:
    for match in _SIGNED.finditer(text):
        size = with_fraction(match, notation)
        value = -size if match["minus"] else size
        yield Reading(match[0], match.start(), value, magnitude=value)


def decimal_marks(text: str) -> Iterator[Literal[".", ","]]:
    """The decimal mark that each number in a text proves, where it proves one."""
    for digits in re.findall(NUMBER, text):
        if mark := _decimal_mark(digits.translate(_GROUP_MARKS)):
            yield mark


def _decimal_mark(digits: str) -> Literal[".", ","] | None:
    marks = [character for character in digits if character in ".,"]
    if not marks:
        return None
    last: Literal[".", ","] = "." if marks[-1] == "." else ","
    if marks.count(last) > 1:
        return "," if last == "." else "."
    whole, _, fraction = digits.partition(last)
    could_be_grouping = len(marks) == 1 and len(fraction) == 3 and len(whole) <= 3 and int(whole)
    return None if could_be_grouping else last
