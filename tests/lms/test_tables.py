import csv
from datetime import date
from io import BytesIO, StringIO

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from lms.tables import Row, parse_table, spreadsheet_text
from lms.tables.delimited import with_cells
from tests.lms.imports.files import workbook


def read(text, encoding="utf-8"):
    rows = parse_table(text.encode(encoding), "t.csv", ["id", "text"])
    return [(row["id"], row["text"]) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"Grüße, Tom"\n',
        '\ufeffid,text\r\n1,"Grüße, Tom"\r\n',
        "ID;Text\r1;Grüße, Tom\r",
        " text \t id\nGrüße, Tom\t1",
        'Class 7b, autumn\n\nid, text,,\n\n,,,\n1, "Grüße, Tom",,\n',
        '```csv\nid,text\n1,"Gru\u0308ße, Tom"\n```\n',
        'sep=;\nnote;id;text\n;1;"Grüße, Tom"\nnote;id;text\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text) == [("1", "Grüße, Tom")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,text\n", "no rows"),
        ("id,essay\n1,a\n", "no column named “text”"),
        ("id,text,Text\n1,a,b\n", "two columns named “text”"),
        ('id,text\n1,"a\nb"\n2,c, d\n', "line 4: There are more cells"),
        ('id,text\n1,"a\n2,b\n', "line 2: A quotation mark"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(text, message):
    with pytest.raises(ValidationError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encodings_that_excel_saves_are_read(encoding):
    assert read("id,text\n1,Grüße\n", encoding) == [("1", "Grüße")]


@pytest.mark.parametrize("data", ["id,text\n1,a".encode("utf-16-le"), b"PK\x03\x04 cut short"])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(ValidationError, match="not a table"):
        parse_table(data, "t.csv", ["id"])


def test_a_column_is_found_by_its_other_names_and_despite_an_aside():
    data = b"Grade,Score (out of 20),Essay*\nB,12,Hello"
    [row] = parse_table(
        data, "t.csv", ["mark", "text"], {"mark": ["score", "grade"], "text": ["essay"]}
    )
    assert (row["mark"], row["text"]) == ("12", "Hello")


def test_two_headings_that_differ_only_by_an_aside_are_not_guessed_between():
    with pytest.raises(ValidationError, match="no column named “score”"):
        parse_table(b"Score (first),Score (second)\n1,2", "t.csv", ["score"])


def test_a_workbook_is_known_by_content_and_read_from_the_sheet_with_the_columns():
    cells = [1042, 123456789012345, 0.1 + 0.2, "007", date(2026, 3, 1), True]
    data = workbook(Notes=[["Marks", "2026"]], Marks=[["Class 7b"], [], ["ID"], *zip(cells)])
    rows = parse_table(data, "misnamed.csv", ["id"])
    shown = ["1042", "123456789012345", "0.3", "007", "2026-03-01", "TRUE"]
    assert [(row.line, row["id"]) for row in rows] == list(enumerate(shown, 4))


@pytest.mark.parametrize(
    "rows", [[["id"], *[[]] * 60_000, [None] * 99 + ["stray"]], [["id"], *[["a" * 30_000]] * 8000]]
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(rows):
    with pytest.raises(ValidationError, match="unpacks to more"):
        parse_table(workbook(Sheet=rows), "t.xlsx", ["id"])


@pytest.mark.parametrize("value", [123456789012, -1e300])
def test_a_time_that_cannot_be_is_refused(value):
    output = BytesIO()
    with Workbook(output) as book:
        book.add_worksheet().write(0, 0, value, book.add_format({"num_format": "[h]:mm"}))
    with pytest.raises(ValidationError, match="not a table that can be read"):
        parse_table(output.getvalue(), "t.xlsx", ["id"])


def test_filling_cells_keeps_every_other_character():
    text = '  a;"b";c\r\n"x\ny"; 1;"z"\r\nshort\r\n'
    filled = with_cells(text, ";", {2: {1: "2,5"}, 4: {2: 'a "b"'}})
    assert filled == '  a;"b";c\r\n"x\ny";"2,5";"z"\r\nshort;;"a ""b"""\r\n'


@pytest.mark.parametrize(("cell", "value"), [("3,5", 3.5), ("−．５", -0.5), ("0,125", 0.125)])
def test_numbers_may_have_a_decimal_comma(cell, value):
    assert Row("t.csv", 2, {"score": cell}).number("Score") == value


@pytest.mark.parametrize("cell", ["1,250", "nan", "1e999", "B2", ""])
def test_other_numbers_are_refused(cell):
    with pytest.raises(ValidationError, match="line 2"):
        Row("t.csv", 2, {"score": cell}).number("score")


def test_formulas_stay_text_in_a_spreadsheet():
    assert list(map(spreadsheet_text, ["=1+1", "@a", "-4", "a=b"])) == ["'=1+1", "'@a", "-4", "a=b"]


@given(st.lists(st.text('ab ,;\t|"\nü'), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_is_read_back(texts, separator):
    output = StringIO()
    csv.writer(output, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read(output.getvalue()) == [(str(n), text.strip()) for n, text in enumerate(texts)]
