"""A PDF holds only lines on pages. This finds the paragraphs in them."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice, pairwise
from statistics import quantiles
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from pdfminer.ascii85 import ascii85decode
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTContainer, LTTextLine
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, PDFStream, stream_value

MOST_PAGES = 50
_MOST_CHARACTERS = 100_000
_MOST_UNPACKED_BYTES = 32 * 2**20  # Fonts count, and pictures do not.
_MOST_DRAWING_BYTES = 2 * 2**20
_TOO_MUCH = (
    f"It holds far more than an essay needs: over {_MOST_DRAWING_BYTES >> 20} MB of drawing, or "
    f"{_MOST_UNPACKED_BYTES >> 20} MB with its fonts. Save it again without drawings."
)
_PAGE_NUMBER = re.compile(r"(page )?[-– ]*\d{1,2}[-– ]*((of|/) ?\d{1,2})?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?:…]['\"’”»)]*$")
_BROKEN_AT_HYPHEN = re.compile(r"\w[-‐\xad]$")

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every oddity of a file.


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


class _Stream(PDFStream):
    """pdfminer unpacks without limit, so a stream is measured first."""

    def __init__(self, stream: PDFStream, parser: "_Parser") -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self.parser = parser

    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            if name in LITERALS_ASCII85_DECODE:
                data = ascii85decode(data)
            else:  # Any other way of packing text is long obsolete, and fails here.
                data = zlib.decompressobj().decompress(data, _MOST_UNPACKED_BYTES + 1)
            self.parser.unpacked += len(data)
            if self.parser.unpacked > _MOST_UNPACKED_BYTES:
                raise ValidationError(_TOO_MUCH)
        super().decode()


class _Parser(PDFParser):
    unpacked = 0

    def push(self, *entries: Any) -> None:
        for place, item in entries:
            super().push((place, _Stream(item, self) if type(item) is PDFStream else item))


class _Interpreter(PDFPageInterpreter):
    device: "_Reader"

    def execute(self, streams: Sequence[object]) -> None:
        """Counted at each use, since one drawing can repeat another many times over."""
        self.device.drawn += sum(200 + len(stream_value(each).get_data()) for each in streams)
        if self.device.drawn > _MOST_DRAWING_BYTES:
            raise ValidationError(_TOO_MUCH)
        super().execute(streams)


class _Reader(PDFPageAggregator):
    characters = drawn = 0

    def render_char(self, *arguments: Any) -> float:
        self.characters += 1
        if self.characters > _MOST_CHARACTERS:
            raise ValidationError(f"It has more than {_MOST_CHARACTERS:,} characters.")
        return super().render_char(*arguments)

    def paint_path(self, *arguments: Any) -> None:
        """Shapes hold no text, and laying them out is slow."""

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return ""


def pdf_text(data: bytes) -> str:
    try:
        lines = _without_margins(list(_pages(data)))
    except PDFEncryptionError as error:
        raise ValidationError("It is protected by a password. Save a copy without one.") from error
    if not lines:
        return ""
    drops = [drop for a, b in pairwise(lines) if (drop := a.bottom - b.bottom) > b.height / 2]
    spacing = quantiles(drops, method="inclusive")[0] if len(drops) > 1 else 2 * lines[0].height
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    pieces = [lines[0].text]
    for above, line in pairwise(lines):
        if _starts_paragraph(line, above, spacing, left, right):
            pieces.append("\n\n")
        elif not _BROKEN_AT_HYPHEN.search(above.text):
            pieces.append(" ")
        pieces.append(line.text)
    return "".join(pieces)


def _pages(data: bytes) -> Iterator[list[_Line]]:
    pages = list(islice(PDFPage.create_pages(PDFDocument(_Parser(BytesIO(data)))), MOST_PAGES + 1))
    if len(pages) > MOST_PAGES:
        raise ValidationError(f"It has more than {MOST_PAGES} pages.")
    resources = PDFResourceManager()
    # The wide margin keeps a justified line in one piece.
    layout = LAParams(char_margin=10, boxes_flow=None, all_texts=True)
    reader = _Reader(resources, laparams=layout)
    for page in pages:
        _Interpreter(resources, reader).process_page(page)
        yield list(_lines_in(reader.get_result()))


def _lines_in(item: object) -> Iterator[_Line]:
    if isinstance(item, LTTextLine):
        if text := " ".join(item.get_text().split()):
            yield _Line(text, item.x0, item.x1, item.y0, item.height)
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _lines_in(child)


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Leaves out page numbers, and a header or footer that every page repeats."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    edges = [{*page[:1], *page[-1:]} for page in pages]
    repeats = Counter(shape(line) for edge in edges for line in edge)
    return [
        line
        for page, edge in zip(pages, edges, strict=True)
        for line in page
        if line not in edge
        or not (_PAGE_NUMBER.fullmatch(line.text) or repeats[shape(line)] >= max(len(pages), 2))
    ]


def _starts_paragraph(line: _Line, above: _Line, spacing: float, left: float, right: float) -> bool:
    if above.bottom - line.bottom > 1.25 * spacing:
        return True
    room = right - above.right
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    if not _SENTENCE_END.search(above.text):  # A title or a greeting stops well short.
        return room > first_word + (right - left) / 5
    return room > first_word or line.left > above.left + line.height
