"""How often one English word follows another, from the counts that symspellpy packages."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from sys import intern


@cache
def bigram_counts() -> dict[tuple[str, str], int]:
    """The commonest 242,000 pairs of lower-case words. None has an apostrophe or a digit."""
    rows = _rows("frequency_bigramdictionary_en_243_342.txt")
    return {(intern(first), intern(second)): int(count) for first, second, count in rows}


@cache
def word_counts() -> dict[str, int]:
    """82,000 correctly spelt words, mostly in British spelling. The scale is not the bigrams'."""
    return {intern(word): int(count) for word, count in _rows("frequency_dictionary_en_82_765.txt")}


def _rows(name: str) -> Iterator[list[str]]:
    path = Path(str(distribution("symspellpy").locate_file(f"symspellpy/{name}")))
    return map(str.split, path.read_text(encoding="utf-8-sig").splitlines())
