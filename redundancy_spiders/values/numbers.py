"""Numbers, however their digits are grouped."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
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

# Only the fractions that measures are given in: `4/5 m` is more likely a choice of two.
PLAIN_FRACTION = r"(?<![\d/.,])(?:1/2|[12]/3|[13]/4|[1357]/8|1?[13579]/16)(?![\d/])"
BARE_DECIMALS = r"(?<![\w.,)])\.\d{1,30}(?![.,]?\d)"  # .75

_NUMBER = re.compile(NUMBER)
_UNSIGNED = re.compile(
    rf"(?:(?<!\S)\+)?(?:(?P<number>{NUMBER}|{BARE_DECIMALS})|(?={VULGAR_FRACTION}))"
    rf"(?:[eE](?P<exponent>[-+−]?\d\d?)(?!\w)"
    rf"|(?: ?(?P<fraction>{VULGAR_FRACTION}|(?<=\d ){PLAIN_FRACTION}))?{SCALE})"
)
# After a number or a word, a dash joins or parts.
_MINUS = re.compile(
    r"(?:(?<![^\s(\[:=$€£¥])(?<!\d )(?<!\d[$€£¥])(?<!\d [$€£¥])[-−–－]|(?<![\w)%])−)$"
)
_MINUS_APART = re.compile(r"− |[-–] (?=\D)")  # Only at a text's start. `- 5` may be a bullet.
_GROUP_MARKS = str.maketrans("", "", " '’")


def to_number(digits: str, notation: Notation, scale: str | None = None) -> int | float:
    """The value of a match of NUMBER. Unless the notation says so, `1.234` is over a thousand."""
    digits = digits.translate(_GROUP_MARKS)
    mark = _decimal_mark(digits) or notation.decimal
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    whole = whole.replace(".", "").replace(",", "")
    if not fraction and not scale:
        return int(whole)
    return tidy(Decimal(f"{whole}.{fraction}") * int(_size_of(scale)))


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


def tidy(number: float | Decimal) -> int | float:
    """A whole number as an int, and a float without the noise of binary arithmetic."""
    exact = number if isinstance(number, Decimal) else Decimal(f"{number:.15g}")
    return int(exact) if exact == int(exact) else float(exact)


def find_numbers(text: str, notation: Notation) -> Iterator[Reading]:
    for match in _UNSIGNED.finditer(text):
        if exponent := match["exponent"]:
            mantissa = to_number(match["number"] or "0", Notation(decimal="."))
            size = tidy(Decimal(f"{mantissa}").scaleb(int(exponent.replace("−", "-"))))
        else:
            size = with_fraction(match, notation)
        yield signed(Reading(match[0], match.start(), size, magnitude=size), text)


def signed(reading: Reading, text: str) -> Reading:
    """A quantity with the minus that stands before it in its text, if one does."""
    minus = reading.start and _MINUS.search(text, reading.start - 1, reading.start)
    if not minus and reading.start == len("- "):
        minus = _MINUS_APART.match(text)
    if not minus or isinstance(reading.value, str):
        return reading
    size = -(reading.magnitude or 0)
    return Reading(minus[0] + reading.text, minus.start(), -reading.value, reading.unit, size)


def decimal_marks(text: str) -> Iterator[Literal[".", ","]]:
    """The decimal mark that each number in a text proves, where it proves one."""
    for digits in _NUMBER.findall(text) if "." in text or "," in text else ():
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
    could_be_grouping = (
        len(marks) == 1 and len(fraction) == 3 and len(whole) <= 3 and whole.strip("0")
    )
    return None if could_be_grouping else last
