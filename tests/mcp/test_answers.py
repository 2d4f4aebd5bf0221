"""An answer fits whatever the site, and says what it has cut."""

import pytest

from redundancy_spiders.mcp.answers import MOST_BYTES, rows_answer, table_answer


def size(answer):
    return len(answer.model_dump_json().encode())


@pytest.mark.parametrize(
    ("width", "value"),
    [(3, "語" * 50_000), (3, [{"a": ["long text " * 99] * 50}] * 50), (900, "a value")],
    ids=["long", "nested", "wide"],
)
def test_a_large_table_is_cut_to_fit(width, value):
    row = {f"column_{number}": value for number in range(width)}
    columns = [
        {"id": "c1", "name": name, "type": "text", "confidence": 1, "values": [value] * 3}
        for name in row
    ]
    table = {"wrapper": "w.json", "columns": columns, "left_out": columns, "lists": []}
    table |= {"rows": [row] * 10, "sampled_rows": 10, "doubts": ["A doubt. " * 999] * 30}
    names = []
    while len(names) < width:
        answer = table_answer(table, len(names))
        assert size(answer) <= MOST_BYTES
        assert answer.cut
        assert answer.rows
        names += [column.name for column in answer.columns]
    assert names == list(row)
    page = rows_answer([row] * 2, 0, 2, [])
    assert size(page) <= MOST_BYTES
    assert (len(page.rows), page.next_offset, bool(page.cut)) == (1, 1, True)


def test_pages_of_rows_hold_each_row_once_and_whole():
    rows = [{"number": number, "text": "é" * 37 * number} for number in range(100)]
    read, offset = [], 0
    while offset is not None:
        page = rows_answer(rows, offset, 1000, [])
        assert size(page) <= MOST_BYTES
        read, offset = read + page.rows, page.next_offset
    assert read == rows
