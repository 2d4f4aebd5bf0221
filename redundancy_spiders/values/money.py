"""Amounts of money. The unit is the currency as the page writes it."""

import re
from collections.abc import Iterator

from price_parser import Price
from price_parser.parser import SAFE_CURRENCY_SYMBOLS, extract_currency_symbol

from redundancy_spiders.values.numbers import (
    BARE_DECIMALS,
    NUMBER,
    SCALE,
    find_numbers,
    signed,
    tidy,
    to_number,
)
from redundancy_spiders.values.reading import Notation, Reading

# To find a price in any text, a currency must be no common word, as ALL, TOP and KM are.
_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JPY "
    "KES KRW MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD "
    "VND ZAR"
).split()
_WORDS = "Euro Euros euros Eur Kr kr Ft Lei р тг TL Rs RM Fr KSh Dh Dhs DH đ บาท".split()
_SYMBOLS = {symbol.strip(" .\u200f") for symbol in SAFE_CURRENCY_SYMBOLS} - {"$U"}
_SIGNS = "".join(sorted(s for s in _SYMBOLS if len(s) == 1 and not s.isalpha())) + "円元원"
_NAMES = sorted({*_CODES, *_WORDS, *_SYMBOLS} - set(_SIGNS), key=lambda name: (-len(name), name))
_CURRENCY = (
    rf"\b(?:US|AU|CA|CDN|NZ|HK|MX|NT|[ACRS]) ?\$|[{_SIGNS}]"
    rf"|(?<![^\W\d])(?:{'|'.join(map(re.escape, _NAMES))})(?![^\W\d])\.?"
)
_HAS_DIGIT = re.compile(r"\d")
_AMOUNT = re.compile(
    rf"(?:(?P<before>{_CURRENCY})(?: ?(?P<minus>[-−–])| )?)?"
    rf"(?P<number>{NUMBER}|{BARE_DECIMALS})"
    # Beside a currency, `$2.4m` and `2,4 M €` are millions too.
    rf"(?:(?P<millions>(?(before)m| ?M))\b|{SCALE})"
    rf"(?(before)|(?:[.,][-–]+|(?<=[^\W\d])\.)? ?(?P<after>{_CURRENCY})"
    r"(?P<cents>(?<=€)\d\d)?(?!\d))"
)
# A whole text that is one price with its cents apart, or with no whole part: `35€ 99`, `$.75`.
_LOOSE_PRICE = re.compile(
    rf"(?:(?:{_CURRENCY}) ?)?(?:{NUMBER}(?:[.,]| ?€) |(?<![^\W\d])\.)\d\d(?: ?(?:{_CURRENCY}))?"
)
_PERCENT = re.compile(r" ?%")
_FREE = re.compile(
    r"(?:free|gratis|grátis|gratuit|gratuito|kostenlos|бесплатно|免费|無料)[.!]?", re.I
)


def find_money(text: str, notation: Notation) -> Iterator[Reading]:
    """Numbers with a currency beside them."""
    if not _HAS_DIGIT.search(text):
        return
    for match in _AMOUNT.finditer(text):
        amount = to_number(match["number"], notation, match["scale"] or match["millions"])
        if match["cents"]:  # French shops write 18€95.
            amount = tidy(amount + int(match["cents"]) / 100)
        currency = (match["before"] or match["after"]).rstrip(".")
        amount = -amount if match["minus"] else amount
        yield signed(Reading(match[0], match.start(), amount, currency, amount), text)


def parse_price(text: str, notation: Notation) -> Iterator[Reading]:
    """The prices in a text that is known to give one."""
    if _FREE.fullmatch(text):
        yield Reading(text, 0, 0, magnitude=0)
    is_loose = _LOOSE_PRICE.fullmatch(text) and text.count("€") <= 1
    if is_loose and (amount := Price.fromstring(text).amount_float):
        yield Reading(text, 0, tidy(amount), _currency_in(text), amount)
    yield from find_money(text, notation)


def find_bare_amounts(text: str, notation: Notation) -> Iterator[Reading]:
    """Numbers but for percentages, with any currency that price-parser knows beside one."""
    for number in find_numbers(text, notation):
        if not _PERCENT.match(text, number.end):
            yield number._replace(unit=_currency_in(text))


def _currency_in(text: str) -> str | None:
    symbol = (extract_currency_symbol(text, None) or "").strip()
    # It must be a word beside a number: price-parser also finds `eur` in `amateur`.
    word = re.escape(symbol)
    beside = rf"(?<![^\W\d]){word}\W{{0,3}}\d|\d\W{{0,3}}{word}(?:(?<=руб)|(?![^\W\d]))"
    return symbol.rstrip(".") if symbol and re.search(beside, text) else None
