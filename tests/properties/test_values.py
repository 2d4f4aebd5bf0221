import datetime
import json
import math
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redundancy_spiders.pages.page import Page
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.spelling import fold, name_key
from redundancy_spiders.values.types import TYPES, find_all, read
from redundancy_spiders.wrappers.engine import read_field
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.rules import Rule
from tests.properties.strategies import texts

notations = st.builds(Notation, st.sampled_from([None, ".", ","]), st.none() | st.booleans())
dates = st.dates(datetime.date(1000, 1, 1), datetime.date(2199, 12, 31))


@pytest.mark.parametrize("type_name", TYPES)
@given(text=texts, notation=notations)
def test_a_reading_is_a_piece_of_its_text_and_fits_in_a_feed(type_name, text, notation):
    infer_notation(type_name, [text])
    for reading in filter(None, [*find_all(type_name, text, notation), read(type_name, text)]):
        assert text[reading.start : reading.end] == reading.text
        assert math.isfinite(reading.magnitude or 0)
        json.dumps(reading.value, allow_nan=False)


@given(
    cents=st.integers(0, 10**11),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["${}", "{} €", "Price: EUR {} each"]),
)
def test_a_price_is_read_however_its_digits_are_grouped(cents, marks, form):
    spelled = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", marks))
    assert read("money", form.format(spelled)).value == pytest.approx(cents / 100, abs=1e-6)


@given(date=dates, form=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y"]))
def test_a_date_is_read_in_any_usual_form(date, form):
    assert read("date", f"Released {date.strftime(form)} (UK)").value == date.isoformat()


@given(date=dates, day_first=st.booleans())
def test_the_notation_settles_a_date_with_slashes(date, day_first):
    spelled = date.strftime("%d/%m/%Y" if day_first else "%m/%d/%Y")
    assert read("date", spelled, Notation(day_first=day_first)).value == date.isoformat()


@given(
    minutes=st.integers(60, 599),
    form=st.sampled_from(["{}h {}m", "{} hr {} mins", "PT{}H{}M", "{}:{:02}:00", "{}h{:02}"]),
)
def test_a_duration_is_read_as_minutes(minutes, form):
    assert read("duration", form.format(*divmod(minutes, 60))).value == minutes


@given(st.lists(st.text("abcéÅ", min_size=2), min_size=1, max_size=4).map(" ".join))
def test_a_name_keeps_its_key_through_case_and_a_moved_article(name):
    assert name_key(f"The {name}") == name_key(f"{name.upper()}, The")
    assert fold(fold(name)) == fold(name)


FORMS = {"number": ["{}"], "money": ["${}", "{} EUR"], "length": ["{} km"], "mass": ["{}kg"]}
numerals = st.from_regex(r"\A[0-9]{1,22}(\.[0-9]{1,22})?\Z") | st.integers(0, 999).map(str)


@settings(max_examples=300)
@given(
    typed=st.sampled_from([(name, form) for name, forms in FORMS.items() for form in forms]),
    label=st.sampled_from(["", "Total: "]),
    sign=st.sampled_from(["", "-", "−"]),
    numeral=numerals,
    other_end=st.none() | st.tuples(st.sampled_from(["-", "–", " to "]), numerals),
    guessed=st.booleans(),
)
def test_a_type_drops_only_a_label_a_currency_or_a_unit(
    typed, label, sign, numeral, other_end, guessed
):
    type_name, form = typed
    spelled = sign + form.format(numeral + "".join(other_end or ()))
    page = Page.parse("", f"<p>{label}{spelled}")
    field = Field((Rule("//p"),), type_name, notation=Notation("."), guessed=guessed)
    [value] = read_field(field, page, page.root).values
    if isinstance(value, str):
        assert value in (spelled, label + spelled)
        assert other_end or guessed or len(numeral) > 15
    else:
        assert not other_end
        assert Decimal(repr(value)) == Decimal(numeral).copy_sign(-1 if sign else 1)
        assert not (guessed and numeral[0] == "0" and numeral[1:2].isdigit())
