"""Links the pairs of a file, and remembers them in the data folder."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings

from comprehension.engine.linking import VERSION, Pair, link_pairs
from comprehension.engine.tokens import format_links
from language.word_encoder import aligner_name
from lms.home import write_whole
from lms.jobs import Report


def links_for(pairs: Sequence[Pair], report: Report) -> list[str]:
    """A pair with an empty side has none."""
    folder = settings.LINGAUGE_HOME / "links"
    folder.mkdir(mode=0o700, exist_ok=True)
    paths: list[Path] = [folder / pair_key(pair) for pair in pairs]
    missing = {
        path: pair
        for path, pair in zip(paths, pairs, strict=True)
        if all(pair) and not path.exists()
    }
    found = link_pairs(list(missing.values()))
    for done, (path, linked) in enumerate(zip(missing, found, strict=True), 1):
        write_whole(path, format_links(linked.links).encode())
        report("Linking words", done / len(missing))
    return [path.read_text() if all(pair) else "" for path, pair in zip(paths, pairs, strict=True)]


def pair_key(pair: Pair) -> str:
    return hashlib.sha256(json.dumps([VERSION, aligner_name(), *pair]).encode()).hexdigest()
