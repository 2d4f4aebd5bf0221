"""A short cut for the commonest spellings. It gives what reading and converting them would."""

import datetime
import re

from redundancy_spiders.values.conversion import Converted
from redundancy_spiders.values.reading import Notation

_WHOLE = r"0|[1-9][0-9]{0,10}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,2}"
_NUMBER = re.compile(rf"({_WHOLE})(?:\.([0-9][0-9]?))?")
_PRICE = re.compile(rf"[$€£]{_NUMBER.pattern}")
_YEAR = re.compile(r"1[0-9]{3}|2[01][0-9]{2}")
ISO_DATE = re.compile(rf"(?:{_YEAR.pattern})-[0-9]{{2}}-[0-9]{{2}}")


def plain_value(type_name: str, text: str, notation: Notation) -> Converted | None:
    """None says only that the text must be read in full."""
    if type_name == "date":
        return (str(text), None) if ISO_DATE.fullmatch(text) and _is_a_day(text) else None
    if type_name == "year":
        return (int(text), None) if _YEAR.fullmatch(text) else None
    is_money = type_name == "money"
    if not is_money and type_name != "number":
        return None
    if not (found := (_PRICE if is_money else _NUMBER).fullmatch(text)):
        return None
    whole, fraction = found.groups()
    if notation.decimal == "," and (fraction or "," in whole):
        return None
    if not is_money and fraction and fraction[1:] == "0" and notation.places != len(fraction):
        return None  # `3.10` may be a version.
    whole, unit = whole.replace(",", ""), text[0] if is_money else None
    return float(f"{whole}.{fraction}") if fraction and int(fraction) else int(whole), unit


def _is_a_day(text: str) -> bool:
    try:
        datetime.date.fromisoformat(text)
    except ValueError:
        return False
    return True
