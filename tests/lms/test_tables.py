import csv
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from lms.tables import Row, parse_table, spreadsheet_text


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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_not_misread(encoding):
    with pytest.raises(ValidationError, match="CSV UTF-8"):
        read("id,text\n1,Grüße\n", encoding)


@pytest.mark.parametrize(("cell", "value"), [("3,5", 3.5), ("-.5", -0.5), ("0,125", 0.125)])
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
