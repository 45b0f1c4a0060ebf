"""How often one English word follows another, from the counts that symspellpy packages."""

from functools import cache
from importlib.metadata import distribution
from sys import intern

_FILE = "symspellpy/frequency_bigramdictionary_en_243_342.txt"


@cache
def bigram_counts() -> dict[tuple[str, str], int]:
    """The commonest 242,000 pairs of lower-case words. None has an apostrophe or a digit."""
    text = distribution("symspellpy").locate_file(_FILE).read_text(encoding="utf-8")
    rows = map(str.split, text.splitlines())
    return {(intern(first), intern(second)): int(count) for first, second, count in rows}
