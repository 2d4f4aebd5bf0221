"""Telling a footnote's mark from the other things that pages raise: cents, powers and fractions."""

from __future__ import annotations

import re

from redundancy_spiders.pages.text import LINE_TAGS, Element

_SURE_MARK = re.compile(r"\[[^\[\]]{1,30}\]|[*†‡§]+")
_MARK = re.compile(r"\(?(?:\d{1,3}|[a-z])(?: ?[,–-] ?(?:\d{1,3}|[a-z]))*\)?")
_NOTE_CLASS = re.compile(r"footnote|noteref|\bfn(?:ref)?\b|\bref(?:erence)?\b", re.IGNORECASE)
_EXPONENT = re.compile(r"[-−+]?\d+")
_BASE = re.compile(r"(?<![\d.,])(?:10|2)$")
_TIMES_TEN = re.compile(r"[×·x] ?10$")
_WHOLE_NUMBER = re.compile(r"(?<![\d.,])(?:\d+|\d{1,3}(?:[.,]\d{3})+)[.,]?\s*[€$£]?\s*$")
_SYMBOL = re.compile(r"(?:(?<![^\W\d])[^\W\d]{1,3}|\d ?[^\W\d]+)$")  # As in m², and 40 miles².
_ORDINAL = re.compile(r"(?<![\d.,])\d\d?[aeo]$")  # 2ᵉ and 1º
_FUEL_PRICE = re.compile(r"(?<!\d)\d[.,]\d\d9$")  # Its tenths of a cent are raised.
_FRACTION_BARS = ("/", "⁄")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_SPACES = re.compile(r"\s+")
_NEAR = 20  # Characters, and nodes.


def is_note_mark(element: Element) -> bool:
    """Whether a `sup` or a link only refers to a note."""
    is_link = element.tag == "a"
    if is_link and "#" not in element.get("href", ""):
        return False
    text = "".join(element.itertext()).strip()
    is_named = _NOTE_CLASS.search(f"{element.get('class', '')} {element.get('role', '')}")
    if is_link:
        is_raised = element.find("sup") is not None
        is_mark = _MARK.fullmatch(text) or _SURE_MARK.fullmatch(text)
        return bool(is_mark and (is_named or is_raised))
    if _SURE_MARK.fullmatch(text) or any("#" in a.get("href", "") for a in element.iter("a")):
        return True
    return bool(_MARK.fullmatch(text) and (is_named or _stands_as_a_mark(element, text)))


def raised_text(sup: Element, text: str) -> str:
    """The text of a `sup`, spelled so that it does not run into a number before it."""
    if _is_numerator(sup):
        return f" {text}"
    before = _text_before(sup)
    is_power = _EXPONENT.fullmatch(text) and _BASE.search(before) and not _are_cents(text, before)
    return text.translate(_RAISED) if is_power else text


def _stands_as_a_mark(sup: Element, text: str) -> bool:
    before = _text_before(sup)
    if not before.strip():
        return (sup.tail or "")[:1].isdigit()  # Before a letter it is an isotope's number.
    if _is_numerator(sup) or (text == "9" and _FUEL_PRICE.search(before + text)):
        return False
    if text.isalpha():
        return before[-1].isdigit() and not _ORDINAL.search(before + text)
    if not text.isdecimal() or text == "1":
        return True
    return not (_are_cents(text, before) or _BASE.search(before) or _SYMBOL.search(before))


def _are_cents(text: str, before: str) -> bool:
    is_two_digits = len(text) == 2 and text.isdecimal()
    return is_two_digits and bool(_WHOLE_NUMBER.search(before)) and not _TIMES_TEN.search(before)


def _is_numerator(sup: Element) -> bool:
    following = sup.getnext()
    has_denominator = following is not None and following.tag == "sub"
    return has_denominator and (sup.tail or "").strip() in _FRACTION_BARS


def _text_before(element: Element) -> str:
    """The last few characters before an element on its line."""
    text = ""
    for _ in range(_NEAR):
        if (
            len(text) >= _NEAR
            or element.tag in LINE_TAGS
            or (parent := element.getparent()) is None
        ):
            break
        if (previous := element.getprevious()) is None:
            text, element = (parent.text or "") + text, parent
        else:
            is_inline = isinstance(previous.tag, str) and previous.tag not in LINE_TAGS
            inside = "".join(previous.itertext()) if is_inline else ""
            text, element = inside + (previous.tail or "") + text, previous
        text = _SPACES.sub(" ", text)
    return text[-_NEAR:]
