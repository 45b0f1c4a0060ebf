"""Small real documents, made from paragraphs."""

import zlib
from html import escape
from io import BytesIO
from textwrap import wrap
from zipfile import ZIP_DEFLATED, ZipFile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def docx(*paragraphs, body="", prolog=""):
    body += "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    document = f'{prolog}<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", document)
    return data.getvalue()


def pdf(*paragraphs, spacing=14, gap=10, indent=0, lines_a_page=40, header=""):
    """In a typewriter's font, wrapped at 60 characters, with numbered pages."""
    lines = [
        (text, number == 0)
        for paragraph in paragraphs
        for number, text in enumerate(wrap(paragraph, 60, initial_indent=" " * indent))
    ]
    pages = []
    for start in range(0, len(lines), lines_a_page):
        height, placed = 760, [(header, 72, 810), (str(len(pages) + 1), 300, 20)]
        for text, is_first in lines[start : start + lines_a_page]:
            height -= spacing + gap * is_first
            placed.append((text.strip(), 72 + 7 * indent * is_first, height))
        shown = (
            f"BT /F 12 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET" for text, x, y in placed
        )
        pages.append(zlib.compress("\n".join(shown).encode()))
    return pdf_of(pages)


def pdf_of(streams, filters=b"/FlateDecode", trailer=b""):
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(streams)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%b]>>" % kids]
    for stream in streams:
        objects += [
            b"<</Type/Page/MediaBox[0 0 595 842]/Resources<</Font<</F %b>>>>/Contents %d 0 R>>"
            % (font, len(objects) + 2),
            b"<</Length %d/Filter[%b]>>\nstream\n%b\nendstream" % (len(stream), filters, stream),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = b"trailer\n<</Root 1 0 R%b>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(data))
    return data + table + end
