"""Essays in the manner of learners at known levels, all model-written and model-labelled.

In the file, each mistake is `[what was written|its correction]`.
"""

import csv
import re
from pathlib import Path
from typing import NamedTuple

CONTENT = Path(__file__).parent / "content"

_MISTAKE = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")


class Anchor(NamedTuple):
    level: float  # From 1 for A1 to 6 for C2.
    task: str
    text: str
    corrected: str


def anchors() -> list[Anchor]:
    with (CONTENT / "anchors.csv").open(encoding="utf-8", newline="") as file:
        return [
            Anchor(
                float(row["level"]),
                row["task"],
                text=_MISTAKE.sub(r"\1", row["text"]),
                corrected=_MISTAKE.sub(r"\2", row["text"]),
            )
            for row in csv.DictReader(file)
        ]
