"""Turns the bytes of a user's file into text."""


def decode(data: bytes) -> str:
    """Reads UTF-8, UTF-16 with a byte-order mark, and the Windows-1252 that Excel saves."""
    from bs4 import UnicodeDammit  # Slow to import, and most commands read no file.

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
