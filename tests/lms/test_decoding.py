import pytest
from hypothesis import given
from hypothesis import strategies as st

from lms.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë", "“Grüße” – 5 €", '<meta charset="koi8-r">é'])
def test_even_a_short_file_reads_as_it_was_typed(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
def test_utf_8_is_read_exactly(text):
    assert decode(text.encode()) == text
