"""What holds of the readers, whatever the file."""

import csv
from contextlib import suppress
from html import escape
from io import StringIO

from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from lms.documents import extract_text
from lms.tables import parse_table
from lms.tables.delimited import records_in, with_cells
from tests.documents import docx
from tests.lms.imports.files import workbook

cells = st.text('ab ,;"\nüЖ<&', max_size=8)
grids = st.lists(st.tuples(cells, cells), max_size=5).map(lambda rows: [("x", "y"), *rows])
paragraphs = st.lists(st.text("aüЖ<&'.", min_size=1), min_size=1, max_size=4).map(" ".join)
WORKBOOK = workbook(Sheet=[["id", "text"], [1, "Hello"]])


def as_csv(rows, separator=","):
    csv.writer(output := StringIO(), delimiter=separator).writerows(rows)
    return output.getvalue()


def read(data):
    return [(row["id"], row["text"]) for row in parse_table(data, "table", ["id", "text"])]


@settings(max_examples=25)
@given(grids, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_workbook_reads_as_its_csv_does(rows, encoding):
    table = [("id", "text"), *rows]
    assert read(workbook(Sheet=table)) == read(as_csv(table).encode(encoding))


@settings(max_examples=25)
@given(st.lists(paragraphs, min_size=1, max_size=4))
def test_an_essay_reads_the_same_from_word_html_and_plain_text(written):
    essay = "\n\n".join(written)
    page = "".join(f"<p>{escape(text)}" for text in written)
    files = {"a.docx": docx(*written), "a.html": page.encode(), "a.txt": essay.encode()}
    assert {extract_text(data, name) for name, data in files.items()} == {essay}


@given(st.sampled_from([WORKBOOK, b'id;text\n1;"a"\n2;b']), st.floats(0, 1), st.binary(max_size=9))
def test_a_damaged_table_is_read_or_refused(data, share, noise):
    place = int(share * len(data))
    with suppress(ValidationError):
        assert "\0" not in "".join(map("".join, read(data[:place] + noise + data[place + 2 :])))


@given(grids, st.sampled_from(",;\t"), st.text('ab,;"\t', min_size=1), st.data())
def test_filling_one_cell_changes_no_other(rows, separator, filling, data):
    text = as_csv(rows, separator)
    records = list(records_in(text, separator, "table"))
    line, expected = data.draw(st.sampled_from(records))
    column = data.draw(st.integers(0, 1))
    expected[column] = f"a{filling}a"
    filled = with_cells(text, separator, {line: {column: expected[column]}})
    after = records_in(filled, separator, "table")
    assert [record.cells for record in after] == [record.cells for record in records]
