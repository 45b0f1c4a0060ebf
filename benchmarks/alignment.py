"""Word links beside the plain way's: the error rate against a table's own links, and the time.

The plain way runs the whole float32 encoder on one pair at a time, and links the
sub-words that are each other's best match. Run `python -m benchmarks.alignment [FILE...]`. The
default table is the sample course's, whose links are model-labelled.
"""

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import torch
from transformers import AutoModel

from comprehension.engine.bitext import Link
from comprehension.engine.linking import Pair, link_pairs
from comprehension.engine.tokens import format_links
from language.pretrained import load_pretrained
from language.word_encoder import LAYERS, WordEncoder, aligner_name

SAMPLE = Path(__file__).parent.parent / "sample/content/stories.csv"


def main() -> None:
    encoder = WordEncoder()
    whole = load_pretrained(aligner_name(), AutoModel, dtype=torch.float32)
    ways: dict[str, Callable[[list[Pair]], Iterable[Iterable[Link]]]] = {
        "plain": lambda pairs: (plainly(pair, *whole) for pair in pairs),
        "Lingauge": lambda pairs: (found.links for found in link_pairs(pairs, encoder)),
    }
    print("table\tway\tAER, even rows\tAER, odd rows\tseconds\tprocessor seconds")
    for path in map(Path, sys.argv[1:] or [SAMPLE]):
        rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        pairs: list[Pair] = [(row["foreign"].split(), row["english"].split()) for row in rows]
        truth = [row["links"] for row in rows]
        for name, way in ways.items():
            list(way(pairs[:4]))
            began, used = perf_counter(), process_time()
            found = list(map(format_links, way(pairs)))
            times = f"{perf_counter() - began:.2f}\t{process_time() - used:.2f}"
            even, odd = (error_rate(found[half::2], truth[half::2]) for half in (0, 1))
            print(f"{path.stem}\t{name}\t{even:.3f}\t{odd:.3f}\t{times}")


def plainly(pair: Pair, tokenizer: Any, model: Any) -> set[Link]:
    pieces = tokenizer(list(pair), is_split_into_words=True, padding=True, return_tensors="pt")
    with torch.inference_mode():
        states = model(**pieces, output_hidden_states=True).hidden_states[LAYERS]
    foreign, english = ([w for w in pieces.word_ids(side) if w is not None] for side in (0, 1))
    states = torch.nn.functional.normalize(states, dim=-1)
    cosines = states[0, 1 : len(foreign) + 1] @ states[1, 1 : len(english) + 1].T
    forward, backward = cosines.argmax(1).tolist(), cosines.argmax(0).tolist()
    return {(foreign[i], english[j]) for i, j in enumerate(forward) if backward[j] == i}


def error_rate(found: Sequence[str], truth: Sequence[str]) -> float:
    """1 - 2|A ∩ S| / (|A| + |S|), over all rows. Every true link counts as sure."""
    ours, theirs = (
        {(n, link) for n, links in enumerate(rows) for link in links.split()}
        for rows in (found, truth)
    )
    return 1 - 2 * len(ours & theirs) / (len(ours) + len(theirs))


if __name__ == "__main__":
    main()
