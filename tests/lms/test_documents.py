import zlib
from contextlib import suppress
from html import escape

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from lms.documents import MOST_BYTES, extract_text, html_text
from tests.documents import docx, pdf, pdf_of

PARAGRAPHS = [
    "A journey",
    "Last summer we took the night train to a well-known café in Kraków, which my aunt’s friend "
    "had told us about. It was closed & we were <very> hungry.",
    "We walked on until the river, where a man sold bread. I have never eaten anything better.",
    "Next year we will go again.",
]
ESSAY = "\n\n".join(PARAGRAPHS)
FILES = {
    "essay.docx": docx(*PARAGRAPHS),
    "essay.PDF": pdf(*PARAGRAPHS),
    "double-spaced.pdf": pdf(*PARAGRAPHS, spacing=28, gap=0, indent=5),
    "three-pages.pdf": pdf(*PARAGRAPHS, lines_a_page=3, header="Learner One, class 9b"),
    "essay.txt": ESSAY.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad.txt": ESSAY.encode("utf-16"),
    "essay.htm": "".join(f"<p>\n{escape(text)}</p>" for text in PARAGRAPHS).encode("cp1252"),
}
PASSWORD = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%b)/U(%b)>>/ID[(a)(a)]" % ((b"x" * 32,) * 2)
REFUSED = {
    "old.doc": (b"words", "Save it as a .docx"),
    "essay": (b"words", "Save it as a .docx"),
    "cut.docx": (FILES["essay.docx"][:-40], "damaged"),
    "renamed.pdf": (b"Plain words.", "damaged"),
    "renamed.txt": (FILES["essay.docx"], "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked.pdf": (pdf_of([b""], trailer=PASSWORD), "password"),
    "scan.pdf": (pdf_of([zlib.compress(b"0 0 99 99 re f")]), "A scan"),
    "empty.txt": (b"", "no text"),
    "huge.txt": (b"a" * (MOST_BYTES + 1), "larger than 10 MB"),
    "book.pdf": (pdf_of([b""] * 51), "more than 50 pages"),
    "swollen.pdf": (pdf_of([zlib.compress(b" " * 2**22)]), "far more than an essay"),
    "packed-twice.pdf": (
        pdf_of([zlib.compress(zlib.compress(bytes(40 * 2**20), 1))], b"/FlateDecode" * 2),
        "far more than an essay",
    ),
    "swollen.docx": (docx("a" * 5_000_000), "unpacks to more"),
    "entities.docx": (docx("Hello", prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "damaged"),
    "tags.html": (b"<b>" * 20_001, "too much formatting"),
    "tags.docx": (docx(body="<w:p/>" * 100_000), "too much formatting"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_essay(name):
    assert extract_text(FILES[name], name) == ESSAY


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(name):
    data, cause = REFUSED[name]
    with pytest.raises(ValidationError, match=f"{name}.*{cause}"):
        extract_text(data, name)


def test_only_what_a_browser_shows_is_text():
    page = """<!doctype html><head><title>Essay</title><style>p {}</style><body><!-- note -->
        <h1>My  <i>tr</i>ip</h1><script>alert(1)</script><p hidden>Secret</p>
        <p>Dear&nbsp;Sam,<br>hello<ul><li>one<li>two</ul><pre>a\nb</pre>"""
    assert html_text(page) == "My trip\n\nDear Sam,\nhello\n\none\n\ntwo\n\na\nb"
    assert html_text("<span>" * 3000 + "deep") == "deep"


def test_a_word_file_keeps_line_breaks_and_leaves_out_deleted_words():
    body = """<w:p><w:r><w:t>Yours,</w:t><w:br/><w:t>Sam</w:t></w:r>
        <w:del><w:r><w:delText>uel</w:delText></w:r></w:del></w:p>"""
    assert extract_text(docx(body=body), "letter.docx") == "Yours,\nSam"


@given(st.sampled_from(list(FILES)), st.integers(0, 900), st.binary(max_size=20))
def test_a_damaged_file_is_read_or_refused(name, place, noise):
    data = FILES[name]
    with suppress(ValidationError):
        text = extract_text(data[:place] + noise + data[place + 10 :], name)
        assert text == text.strip() != ""
        assert "\0" not in text
