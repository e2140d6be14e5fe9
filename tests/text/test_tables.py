from hypothesis import given
from hypothesis import strategies as st

from pmm.text.document import Document
from pmm.text.tables import format_header, format_row, read_tables, split_row

cell = st.text("aé語|\\`*-: ", max_size=6).map(str.strip)
word = cell.map("a{}".format)


def tables_in(text):
    return read_tables(Document("a.md", text))


@given(st.lists(cell, min_size=1))
def test_a_row_reads_back_as_it_was_written(cells):
    assert split_row(format_row(cells)) == cells


@given(st.data(), st.integers(1, 4), st.sampled_from(["\n", "\r\n"]))
def test_a_table_reads_back_as_it_was_written(data, width, ending):
    row = st.tuples(word, *[cell] * (width - 1)).map(list)
    header, *rows = data.draw(st.lists(row, min_size=1, max_size=5))
    lines = ["# Title", "", format_header(header), *map(format_row, rows), "", "Text"]
    [table] = tables_in("\n".join(lines).replace("\n", ending))
    assert table.is_sound and table.header.cells == header
    assert [row.cells for row in table.rows] == rows
    assert table.lines == range(3, 5 + len(rows))


def test_rows_that_a_blank_line_cut_off_still_belong_to_their_table():
    first, second = tables_in("| a |\n|-|\n| 1 |\n\n| 2 |\n\n| b |\n|-|\n| 3 |\n")
    assert [(row.cells, row.stranded) for row in first.rows] == [(["1"], False), (["2"], True)]
    assert not first.is_sound and second.is_sound


def test_a_row_with_too_many_cells_loses_no_text():
    [table] = tables_in("| a | b |\n|-|-|\n| `x|y` | z |\n| 1 | 2 | 3 |\n")
    assert [row.fitted(2) for row in table.rows] == [["`x|y`", "z"], ["1", "2|3"]]
