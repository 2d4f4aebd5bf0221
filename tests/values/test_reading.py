import subprocess
import sys

import msgspec
import pytest

from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import find_all, read

VALUES = {
    "number": {
        "1.5K views": 1500,
        "2.4M": 2_400_000,
        "1.1B": 1_100_000_000,
        "3,5 млн": 3_500_000,
        "512MB": 512,
        "size 10 M": 10,
        "2½": 2.5,
        "4/5": 4,
        "١٢٬٣٤٥٫٥": 12345.5,
        "１，２３４": 1234,
        "12\u202f500": 12500,
    },
    "duration": {
        "2½ hours": 150,
        "1 1/2 hours": 90,
        "3/4 hour": 45,
        "½ h": 30,
        "1 hour and 10 minutes": 70,
        "1 day 2 hours": 1560,
        "1H 30M": 90,
        "P0DT1H30M": 90,
        "P0Y0M0DT0H35M0.000S": 35,
        "P2D": 2880,
    },
    "length": {'5 1/2"': 5.5, "5M": 5, "1.2M km": 1_200_000},
    "date": {
        "٢٠٢١-٠٣-١٤": "2021-03-14",
        "14\u200f/3\u200f/2021": "2021-03-14",
        "نشر في ١٤ أكتوبر، ٢٠٢١": "2021-10-14",
        "14 अक्टूबर 2021": "2021-10-14",
        "2021. március 14.": "2021-03-14",
        "2021. 3. 14.": "2021-03-14",
        "2021 年 3 月 14 日": "2021-03-14",
        "ngày 14 tháng 3 năm 2021": "2021-03-14",
        "Posted: 14-Mar-21": "2021-03-14",
        "14.03.21 um 09:30 Uhr": "2021-03-14",
        "Sun Mar 14 09:30:00 UTC 2021": "2021-03-14",
        "March 2021": "2021-03",
        "3.5% (2021 est.)": "2021",
        "3 days ago": None,
        "yesterday at 10:30": None,
        "hace 2 años": None,
        "March 14": None,
        "March 14-21": None,
        "14 March 21:30": None,
    },
}


@pytest.mark.parametrize(
    ("type_name", "text", "value"),
    [(name, text, value) for name, cases in VALUES.items() for text, value in cases.items()],
)
def test_values(type_name, text, value):
    reading = read(type_name, text)
    assert (reading and reading.value) == value
    assert not reading or text[reading.start : reading.end] == reading.text


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("3 sellers from $12.10", 12.1, "$"),
        ("$2.4m", 2_400_000, "$"),
        ("2,4 M €", 2_400_000, "€"),
        ("1,5 Mio. €", 1_500_000, "€"),
        ("\u200f1,250.00 ر.س.\u200f", 1250, "ر.س"),
        ("۴۵٬۰۰۰ تومان", 45000, "تومان"),
        ("1.204, 50 €", 1204.5, "€"),
        ("27€ 90", 27.9, "€"),
        ("$.45", 0.45, "$"),
        ("$5, 10 left", 5, "$"),
        ("70 GEL", 70, "GEL"),
        ("70 for an amateur", 70, None),
        ("20% off: 64", 64, None),
        ("Free", 0, None),
    ],
)
def test_prices(text, amount, currency):
    reading = read("money", text)
    assert (reading.value, reading.unit) == (amount, currency)


def test_words_that_are_currencies_somewhere_make_no_price():
    assert find_all("money", "TOP 10 within 5 KM") == []
    assert read("money", "Free shipping") is None


def test_the_other_dates_of_a_column_settle_a_month_name():
    croatian = infer_notation("date", ["3. siječnja 2020", "9. listopada 2020"])
    polish = infer_notation("date", ["3 stycznia 2020", "9 listopada 2020"])
    assert (croatian.language, polish.language) == ("hr", "pl")
    assert read("date", "9 listopada 2020", croatian).value == "2020-10-09"
    assert read("date", "9 listopada 2020", polish).value == "2020-11-09"
    assert read("date", "9 May 2020", polish).value == "2020-05-09"


def test_the_other_dates_of_a_column_settle_the_order_before_a_short_year():
    notation = infer_notation("date", ["04-25-19", "04-05-19"])
    assert notation == Notation(day_first=False)
    assert read("date", "04-05-19", notation).value == "2019-04-05"


def test_a_wrapper_with_an_unknown_language_is_refused():
    with pytest.raises(msgspec.ValidationError, match="dates in 'elvish' cannot be read"):
        msgspec.convert({"language": "elvish"}, Notation)


def test_dateparser_loads_only_for_a_date_that_needs_it():
    program = (
        "import sys; from redundancy_spiders.values.types import read;"
        "read('money', '$5'), read('year', 'May 2020'), read('date', '2020-05-01T10:00:00Z');"
        "print('dateparser' in sys.modules);"
        "read('date', '1 May 2020'); print('dateparser' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["False", "True"]
