"""The zips of submissions that Moodle and Canvas give."""

import re
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from django.core.exceptions import ValidationError

from lms import documents
from lms.decoding import decode
from lms.tables.rows import tidy
from lms.zips import ZIP_ERRORS, unpack

MOST_FILES = 3_000
MOST_UNPACKED_BYTES = 2**30
MOST_MINUTES = 20
_LONGEST_PATH = 1_000
# Begins each line of a zip's index. A Word file inside may show twenty or so of its own.
_INDEX_LINE, _MOST_INDEX_LINES = b"PK\x01\x02", 40 * MOST_FILES
MOODLE, CANVAS = "moodle", "canvas"

_MOODLE = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)_(?P<number>\d{1,18})_assignsubmission_[a-z]+_?/?(?P<file>.*)"
)
_CANVAS = re.compile(
    r"(?:^|/)(?:(?=(?:LATE_)?anon_)|(?P<name>[^/]*?)_)(?P<late>(?:LATE|late)_)?"
    r"(?P<number>\d{1,18}|anon_[^\W_]{5})_"
    r"(?:\d+_(?P<file>[^/]+)|(?P<page>text|link)\.html)$"
)
_LITTER = re.compile(r"(^|/)(__MACOSX/|(\.[^/]*|~\$[^/]*|Thumbs\.db|desktop\.ini)$)")
_NAMES_ARE_UTF_8 = 0x800


class Entry(NamedTuple):
    """One file of a zip, as plain values that an upload can keep."""

    position: int
    path: str
    lms: str = ""  # Empty if its path is in neither's shape.
    number: str = ""
    writer: str = ""
    is_late: bool = False
    name: str = ""
    page: str = ""  # “text” or “link”, for a page that Canvas wrote.
    text: str = ""
    problem: str = ""


def open_zip(data: bytes, source: str) -> ZipFile:
    too_many = ValidationError(f"{source} has more than {MOST_FILES:,} files. Split it.")
    if data.count(_INDEX_LINE) > _MOST_INDEX_LINES:  # Opening it reads the whole index.
        raise too_many
    try:
        archive = ZipFile(BytesIO(data))
    except ZIP_ERRORS as error:
        raise ValidationError(
            f"{source} is not a zip, or is damaged. Download it again."
        ) from error
    if any(len(name) > _LONGEST_PATH for name in archive.namelist()):
        raise ValidationError(f"A name in {source} has more than {_LONGEST_PATH:,} characters.")
    if len(archive.infolist()) > 4 * MOST_FILES or len(entries_in(archive)) > MOST_FILES:
        raise too_many
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise ValidationError(f"{source} unpacks to more than 1 GB. Split it.")
    return archive


def entries_in(archive: ZipFile) -> list[Entry]:
    """Whose each file is, going by its path alone."""
    paths = enumerate(map(_path_of, archive.infolist()))
    return [
        _entry(index, path)
        for index, path in paths
        if path and not path.endswith("/") and not _LITTER.search(path)
    ]


def read_entries(archive: ZipFile, entries: list[Entry]) -> Iterator[Entry]:
    """Each with its text, or with the reason that it has none."""
    deadline = time.monotonic() + 60 * MOST_MINUTES
    for entry in entries:
        try:
            if time.monotonic() > deadline:
                raise ValidationError(
                    f"The files before it took more than {MOST_MINUTES} minutes. Split the zip."
                )
            yield entry._replace(text=_text_of(archive, entry))
        except ValidationError as refusal:
            yield entry._replace(problem=refusal.messages[0])


def bytes_of(archive: ZipFile, entry: Entry) -> bytes:
    member = archive.infolist()[entry.position]
    if member.file_size > documents.MOST_BYTES:
        raise ValidationError(f"“{entry.name}” is larger than {documents.MOST_BYTES >> 20} MB.")
    try:
        return unpack(archive, member)
    except ZIP_ERRORS as error:
        raise ValidationError(f"“{entry.name}” is damaged, oddly packed or locked.") from error


def _path_of(member: ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _NAMES_ARE_UTF_8 and not path.isascii():
        path = decode(member.orig_filename.encode("cp437"))  # Python's guess, undone.
    return "".join(filter(str.isprintable, tidy(path).replace("\\", "/").replace("\xa0", " ")))


def _entry(index: int, path: str) -> Entry:
    if found := _MOODLE.search(path):
        name = PurePosixPath(found["file"]).name or "onlinetext.html"
        return Entry(index, path, MOODLE, found["number"], found["name"][:200], name=name)
    if found := _CANVAS.search(path):
        page, writer = found["page"] or "", (found["name"] or "")[:200]
        name = found["file"] or f"{page}.html"
        return Entry(index, path, CANVAS, found["number"], writer, bool(found["late"]), name, page)
    return Entry(index, path)


def _text_of(archive: ZipFile, entry: Entry) -> str:
    if not entry.lms:
        raise ValidationError("Its name does not say whose it is, as Moodle's and Canvas's do.")
    if entry.page == "link":
        raise ValidationError("They handed in a link, which holds no essay.")
    data = bytes_of(archive, entry)
    if entry.page == "text":  # Canvas heads it with the assignment's title and the writer's name.
        markup = re.sub(r"(?is)\A(?>(.*?)<h1\b).*?</h1>", r"\1", decode(data), count=1)
        return documents.html_text(markup)
    if entry.name == "onlinetext.html":  # Moodle writes one even if the box was left empty.
        return documents.html_text(data)
    return documents.extract_text(data, entry.name)
