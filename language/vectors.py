"""English word vectors, extracted once to a file that every process maps."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from language.cache import cached_folder
from language.downloads import PIPELINE_VERSION, download_pipeline
from language.lexicon import dictionary

# The medium pipeline shares vectors between words: Tuesday and Thursday are one point in it.
PIPELINE = "en_core_web_lg"
VERSION = f"{PIPELINE}-{PIPELINE_VERSION}"


def unit_vectors(words: Sequence[str]) -> np.ndarray:
    """One row of length 1 for each lower-case word; a row of zeros for a word with no vector."""
    rows, table = _load()
    return np.asarray(table[[rows.get(word, -1) for word in words]])


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)


def best_similarity(words: Sequence[str], others: Sequence[str]) -> float:
    """The highest cosine between any of `words` and any of `others`."""
    return float((unit_vectors(words) @ unit_vectors(others).T).max())


@cache
def _load() -> tuple[dict[str, int], np.ndarray]:
    folder = cached_folder(f"vectors-{VERSION}", _extract)
    words = (folder / "words.txt").read_text(encoding="utf-8").split("\n")
    table = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
    return {word: row for row, word in enumerate(words)}, table


def _extract(folder: Path) -> None:
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    with TemporaryDirectory(dir=folder.parent) as scratch:
        download_pipeline(PIPELINE, Path(scratch))
        vectors = Vectors().from_disk(Path(scratch, "vocab"))
    rows, keys = {}, StringStore()
    for word in dictionary():
        # Names and abbreviations may have a vector only in their usual capitals.
        for spelling in (word, word.title(), word.upper()):
            if (row := vectors.key2row.get(keys.add(spelling))) is not None:
                rows[word] = row
                break
    table = unit(np.asarray(vectors.data)[list(rows.values())])
    np.save(folder / "vectors.npy", np.vstack([table, np.zeros_like(table[:1])]))
    (folder / "words.txt").write_text("\n".join(rows), encoding="utf-8")
