"""Looks for a word wherever the site keeps anything."""

import io
import zipfile
import zlib
from contextlib import suppress

from django.apps import apps


def places_holding(word):
    """The labels of the tables that hold it: as text, or in a file, compressed or not."""
    return {
        model._meta.label
        for model in apps.get_models(include_auto_created=True)
        for row in model._base_manager.values_list()
        if any(_holds(value, word) for value in row)
    }


def _holds(value, word):
    if not isinstance(value, bytes | memoryview):
        return word in str(value).lower()
    parts = [bytes(value)]
    with suppress(zlib.error):
        parts = [zlib.decompress(value)]
    if zipfile.is_zipfile(file := io.BytesIO(value)):
        with zipfile.ZipFile(file) as archive:
            parts = [archive.read(name) for name in archive.namelist()]
    return any(
        word.encode(code) in part.lower() for part in parts for code in ("utf-8", "utf-32-le")
    )
