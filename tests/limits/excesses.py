"""Input far past each limit, with the words of its refusal, and odd input just within one."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.exceptions import ValidationError

from comprehension.texts import sources, tables
from essays.engine.gaming.padding import trim
from essays.exchange.archives import entries_in, open_zip, read_entries
from essays.models import validate_text
from language.lexicon import words_in
from lms.api.parsing import StorableJSONParser
from lms.confinement import confined
from lms.documents import extract_text
from lms.imports.columns import MOST_ROWS
from lms.tables import open_table
from tests.documents import docx, pdf_of
from tests.lms.imports.files import workbook, zipped

MB = 2**20
PILED_ACCENTS = "\u0301\u0316"  # Out of order, so that normalising must sort them.
_SHEET = "xl/worksheets/sheet1.xml"
_ESSAY = "Ana_1_assignsubmission_file/essay.txt"


def document(name, data):
    extract_text(data, name)


def table(data):
    open_table(data, "table", {"name": ()}, most_rows=MOST_ROWS)


def submissions(data):
    archive = open_zip(data, "zip")
    for entry in read_entries(archive, entries_in(archive)):
        if entry.problem:
            raise ValidationError(entry.problem)


def text(foreign, english=""):
    sources.from_texts(foreign, english, "de")


def bomb(megabytes, name, beside=None, copies=1):
    data = BytesIO(beside or b"")
    with ZipFile(data, "a", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w") as member:
            for _ in range(megabytes):
                member.write(bytes(MB))
        archive.filelist += archive.filelist[-1:] * (copies - 1)  # They share their bytes.
    return data.getvalue()


def sheet(rows):
    with ZipFile(BytesIO(workbook(Sheet=[["name"]]))) as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    return zipped(parts | {_SHEET: parts[_SHEET].replace(b"</sheetData>", rows + b"</sheetData>")})


EXCESSES = {
    "zip bomb": (lambda: submissions(bomb(9, _ESSAY, copies=1000)), "more than 1 GB"),
    "bomb in a zip": (lambda: submissions(bomb(50, _ESSAY)), "larger than 10 MB"),
    "zip of empty files": (lambda: submissions(bomb(0, "a", copies=130_000)), "3,000 files"),
    "endless name": (lambda: submissions(zipped({"_1" * 30_000 + "/a": ""})), "1,000 characters"),
    "endless heading": (
        lambda: submissions(zipped({"ana_1_text.html": "<h1 " * MB})),
        "20,000 tags",
    ),
    "docx bomb": (lambda: document("a.docx", bomb(50, "word/document.xml")), "more than 4 MB"),
    "nested docx": (
        lambda: document("a.docx", docx(body="<w:ins>" * 5_000 + "</w:ins>" * 5_000)),
        "nested too deeply",
    ),
    "nested page": (lambda: document("a.html", b"<b>" * MB), "20,000 tags"),
    "pdf bomb": (
        lambda: document("a.pdf", pdf_of([zlib.compress(bytes(50 * MB), 1)])),
        "32 MB",
    ),
    "slow pdf": (
        lambda: document("a.pdf", pdf_of([b""], trailer=b"/Padding[" + b"0 " * 4 * MB + b"]")),
        "seconds",
    ),
    "endless document": (lambda: document("a.txt", b"a " * 5 * MB), "1,000,000 characters"),
    "xlsx bomb": (
        lambda: table(bomb(10, "xl/a.xml", workbook(Sheet=[["name"]]), copies=100)),
        "200 MB",
    ),
    "sparse sheet": (
        lambda: table(sheet(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')),
        "5,000,000 cells",
    ),
    "greedy parser": (lambda: confined(bytes, 3 * 2**30, seconds=5), "2 GB of memory"),
    "huge sheet": (lambda: table(sheet(b"<row><c><v>1</v></c></row>" * 100_000)), "5,000 rows"),
    "endless table": (lambda: table(b"name\n" + b"a\n" * 10 * MB), "5,000 rows"),
    "endless headers": (lambda: table(b"name\n" * 4 * MB), "5,000 rows"),
    "endless row": (lambda: table(b"name,id\n" + b"a," * 10 * MB), "16,384 cells"),
    "wide table": (lambda: table(b"name,id\n" + (b"a" + b"," * 9999 + b"\n") * 2000), "5,000,000"),
    "endless sentences": (
        lambda: tables.uploaded_rows(b"a,b\n" * 2 * MB, "table", "de"),
        "5,000 rows",
    ),
    "endless paste": (lambda: tables.pasted_rows("a\tb\n" * 600_000, "de"), "50,000 lines"),
    "endless text": (lambda: text("Wort " * 500_000), "300,000 characters"),
    "endless word": (lambda: text("a" * 300_000), "1,000 characters"),
    "countless sentences": (lambda: text("Ja. " * 75_000), "2,000 sentences"),
    "endless essay": (lambda: validate_text("word " * 500_000), "50,000 characters"),
    "nested JSON": (lambda: StorableJSONParser().parse(BytesIO(b"[" * 2 * MB)), "20 deep"),
}
ODDITIES = {
    "essay with no space": lambda: trim("Iwenthome" * 5_555),
    "essay of one token": lambda: trim("the " * 12_500),
    "essay of accents": lambda: trim("a" + PILED_ACCENTS * 24_000),
    "draft of accents": lambda: words_in("a" + PILED_ACCENTS * 99_000),
    "text of accents": lambda: text("a" + PILED_ACCENTS * 149_000),
    "cell of accents": lambda: table(b"name\na" + PILED_ACCENTS.encode() * MB),
    "text of one sentence": lambda: text("wort " * 20_000, "word " * 20_000),
    "a million empty rows": lambda: table(b"name,id\na,1\n" + b",\n" * MB),
}
