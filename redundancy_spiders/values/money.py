"""Amounts of money."""

import re
from collections.abc import Iterator

from redundancy_spiders.values.numbers import NUMBER, SCALE, tidy, to_number
from redundancy_spiders.values.reading import Notation, Reading

_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JPY "
    "KES KRW MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD "
    "VND ZAR"
).split()
_WORDS = (
    "[Ee]uros? [Ee]ur zł Kč [Kk]r Ft [Ll]ei лв руб р грн тг TL Rs Rp RM Fr KSh Dhs? DH đ บาท"
).split()
_SIGNS = r"(?:\b(?:US|AU|CA|CDN|NZ|HK|MX|NT|[ACRS]) ?)?\$|[€£¥￥₹₩₽₺₴₪₫฿₱₦₸円元원]"
_CURRENCY = rf"{_SIGNS}|(?<![^\W\d])(?:{'|'.join(_CODES + _WORDS)})(?![^\W\d])\.?"
_AMOUNT = re.compile(
    rf"(?:(?P<before>{_CURRENCY}) ?)?(?P<number>{NUMBER})(?i:{SCALE})"
    rf"(?(before)|(?:[.,][-–]+)? ?(?P<after>{_CURRENCY})(?P<cents>(?<=€)\d\d)?(?!\d))"
)


def find_money(text: str, notation: Notation) -> Iterator[Reading]:
    """Numbers with a currency beside them. The unit is the currency as the page writes it."""
    for match in _AMOUNT.finditer(text):
        amount = to_number(match["number"], notation, match["scale"])
        if match["cents"]:  # French shops write 18€95.
            amount = tidy(amount + int(match["cents"]) / 100)
        currency = (match["before"] or match["after"]).rstrip(".")
        yield Reading(match[0], match.start(), amount, currency, amount)
