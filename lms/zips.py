"""Unpacks a zip's members, to no more than the size that they declare."""

import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

# All that `zipfile` raises for a damaged, encrypted or oddly packed archive.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("`zipfile` unpacks the rarer methods without a limit.")
    with archive.open(member) as file:
        return file.read(member.file_size)
