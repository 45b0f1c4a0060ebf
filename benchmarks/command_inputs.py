"""Tables of any length for the commands, made of the project's model-written content."""

import csv
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.texts import sample_stories
from essays.engine.probing.anchors import anchors

_GUESSES_EACH = 40


def sentences(path: Path, count: int) -> Path:
    """Each begins with its own number, so that none is skipped as known or found in a cache."""
    rows = [
        (
            f"{number} {row['foreign']}",
            f"{number} {row['english']}",
            f"0-0 {_shifted(row['links'])}",
        )
        for number, row in enumerate(islice(cycle(sample_stories()), count))
    ]
    return _write(path, ("foreign", "english", "links"), rows)


def guesses(path: Path, count: int) -> Path:
    """Simulated: right two times in five, and otherwise another word's answer."""
    random, pairs = Random(0), []
    for row in sample_stories():
        foreign, english = row["foreign"].split(), row["english"].split()
        links = (map(int, link.split("-")) for link in row["links"].split())
        pairs += [(foreign[f], english[e]) for f, e in links if foreign[f].isalpha()]
    rows = []
    for number, (word, answer) in enumerate(random.choices(pairs, k=count)):
        guess = answer if random.random() < 0.4 else random.choice(pairs)[1]
        rows.append((number // _GUESSES_EACH, word, answer, guess))
    return _write(path, ("learner", "foreign", "reference", "guess"), rows)


def essays(path: Path, count: int) -> Path:
    """Their levels are model-labelled."""
    rows = [(n, each.text, each.level) for n, each in enumerate(Random(0).sample(anchors(), count))]
    return _write(path, ("id", "text", "score"), rows)


def _shifted(links: str) -> str:
    return " ".join("-".join(str(int(end) + 1) for end in it.split("-")) for it in links.split())


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path
