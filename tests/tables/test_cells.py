import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redundancy_spiders.tables.cells import cell_text, guard, read_cell

awkward = st.lists(st.sampled_from([*"a|\\'=-+@1 ", "NULO", "<NULL>"]), min_size=1).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(awkward.map(str.strip).filter(bool), max_size=3))
def test_any_values_read_back_unchanged(values):
    assert read_cell(guard(cell_text(values))) == tuple(values)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Drama | War|", ("Drama", "War")),
        (r"AC\|DC|Queen", ("AC|DC", "Queen")),
        (r"C:\Films\new", (r"C:\Films\new",)),
        ("'Tis Autumn", ("'Tis Autumn",)),
        (" NULO ", ()),
        ("<NULL>", ()),
        *((title, (title,)) for title in ["1917", "NA", "None", "Null", "nan"]),
    ],
)
def test_cells_as_people_type_them(text, values):
    assert read_cell(text) == values


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-2+3", "@SUM(A1)", "\t=A1", " =A1"])
def test_a_formula_is_guarded(text):
    assert guard(text) == "'" + text


def test_numbers_stay_numbers():
    assert [guard(cell_text(number)) for number in (-3, -2.5, 1e-7)] == ["-3", "-2.5", "0.0000001"]
