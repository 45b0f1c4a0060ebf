"""The text of a document, with one blank line between paragraphs."""

import re
import unicodedata
import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import PurePath
from zipfile import ZipFile

from django.core.exceptions import ValidationError

from lms.confinement import Overrun, confined
from lms.decoding import decode
from lms.zips import unpack

MOST_BYTES = 10 * 2**20
MOST_SECONDS = 5
_MOST_CHARACTERS = 1_000_000  # Each use has a lower limit. This spares it the work of finding out.
_MOST_MARKUP_BYTES = 4 * 2**20
# The parsers' time grows faster than the number of tags. Word writes several for each of HTML's.
_MOST_TAGS = 20_000
_MOST_WORD_TAGS = 100_000
_TOO_MANY_TAGS = "It holds too much formatting: more than {:,} tags. Save it as plain text."

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "iframe", "object", "xml"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "div", "dl", "dt", "figure"),
    *("figcaption", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main"),
    *("nav", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul"),
}
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Word wraps a document that has a password in its older kind of file, under this name.
_ENCRYPTED_WORD = "EncryptedPackage".encode("utf-16-le")


def extract_text(data: bytes, name: str) -> str:
    """Refuses with the file's name and the cause."""
    try:
        if (suffix := PurePath(name).suffix.lower()) not in _READERS:
            raise ValidationError("Save it as a .docx, .pdf, .txt or .html file.")
        if len(data) > MOST_BYTES:
            raise ValidationError(f"It is larger than {MOST_BYTES >> 20} MB.")
        return _read_apart(_extract, data, suffix)
    except ValidationError as refusal:
        raise ValidationError(f"“{name}” cannot be read. {refusal.messages[0]}") from refusal


def html_text(markup: str | bytes) -> str:
    """What a browser would show of a page."""
    return _read_apart(_html_text, markup)


def _read_apart(read: Callable[..., str], *arguments: object) -> str:
    try:
        return confined(read, *arguments, seconds=MOST_SECONDS)
    except Overrun as limit:
        raise ValidationError(f"It takes more than {limit}. Save it as plain text.") from None


def _html_text(markup: str | bytes) -> str:
    from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
    from bs4.element import NavigableString, PreformattedString

    source = decode(markup) if isinstance(markup, bytes) else markup
    if source.count("<") > _MOST_TAGS:
        raise ValidationError(_TOO_MANY_TAGS.format(_MOST_TAGS))
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(source, "html.parser")
    pieces = []
    # A stack, because unclosed tags nest deeper than Python may recurse.
    waiting: list[tuple[object, bool]] = [(page, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if isinstance(node, Tag):
            if node.name not in _UNSEEN and not node.has_attr("hidden"):
                edge = "\n\n" if node.name in _BLOCKS else ""
                pieces.append("\n" if node.name == "br" else edge)
                waiting.append((NavigableString(edge), True))
                keeps_lines |= node.name == "pre"
                waiting += ((child, keeps_lines) for child in reversed(node.contents))
        elif not isinstance(node, PreformattedString):  # Such as a comment.
            pieces.append(str(node) if keeps_lines else re.sub(r"\s+", " ", str(node)))
    return _tidy("".join(pieces))


def _extract(data: bytes, suffix: str) -> str:
    try:
        text = _tidy(_READERS[suffix](data)) if data else ""
    except (ValidationError, MemoryError):
        raise
    except RecursionError:
        raise ValidationError("Its parts are nested too deeply. Save it as plain text.") from None
    except Exception as error:  # On a damaged file, these parsers raise errors of every kind.
        raise ValidationError(f"It is damaged, or is not really a {suffix} file.") from error
    if not text:
        raise ValidationError("It has no text. A scan or a photo of writing cannot be read.")
    return text


def _docx_text(data: bytes) -> str:
    import mammoth
    from mammoth.documents import NoteReference, Text

    if _ENCRYPTED_WORD in data:
        raise ValidationError("It is protected by a password. Save a copy without one.")
    page = mammoth.convert_to_html(
        _markup_alone(data),
        convert_image=lambda image: [],
        include_embedded_style_map=False,
        transform_document=mammoth.transforms.element_of_type(NoteReference, lambda _: Text("")),
    )
    return _html_text(page.value)


def _markup_alone(docx: bytes) -> BytesIO:
    """A copy without pictures, so that all that can be unpacked from it has been measured."""
    copy, tags = BytesIO(), 0
    with ZipFile(BytesIO(docx)) as source, ZipFile(copy, "w") as target:
        parts = [part for part in source.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > _MOST_MARKUP_BYTES:
            raise ValidationError(f"It unpacks to more than {_MOST_MARKUP_BYTES >> 20} MB of text.")
        for part in parts:
            markup = unpack(source, part)
            if b"<!ENTITY" in markup.replace(b"\0", b""):
                raise ValueError("Word writes no entities, and they can expand without end.")
            target.writestr(part.filename, markup)
            tags += markup.count(b"<")
    if tags > _MOST_WORD_TAGS:
        raise ValidationError(_TOO_MANY_TAGS.format(_MOST_WORD_TAGS))
    return copy


def _plain_text(data: bytes) -> str:
    if "\0" in (text := decode(data)):
        raise ValueError("No editor writes a NUL.")
    return text


def _pdf_text(data: bytes) -> str:
    from lms.pdfs import pdf_text

    return pdf_text(data)


def _tidy(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise ValidationError(f"It has more than {_MOST_CHARACTERS:,} characters.")
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    lines = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines)).strip()


_READERS: dict[str, Callable[[bytes], str]] = {
    ".docx": _docx_text,
    ".pdf": _pdf_text,
    ".txt": _plain_text,
    ".html": _html_text,
    ".htm": _html_text,
}
SUFFIXES = tuple(_READERS)
