"""What the benchmarks on files of marked essays share."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from essays.analyses import analyse_texts
from essays.engine.analysis import Analysis
from essays.engine.gaming.padding import Trimmed
from essays.essay_files import marks_in
from lms.cli import use_settings
from lms.tables import Row

MIN_GROUP = 30
SCORE_BANDS = 4


def analysed(essays: Sequence[Trimmed]) -> list[Analysis]:
    """Through the file commands' cache."""
    use_settings()
    return analyse_texts([essay.text for essay in essays], lambda _: None)


def groups_in(rows: Sequence[Row]) -> dict[str, list[int]]:
    """The rows of each first language, and each level: a label, or a quarter of the marks."""
    marks, labels = marks_in(rows, "score")
    groups = defaultdict(list)
    if marked := np.flatnonzero(np.isfinite(marks)).tolist():
        edges = np.quantile(marks[marked], np.arange(SCORE_BANDS) / SCORE_BANDS, method="lower")
    for row in sorted(marked, key=lambda row: marks[row]):
        band = f"from {edges[edges <= marks[row]][-1]:g}"
        groups[f"level {labels[int(marks[row])] if labels else band}"].append(row)
    for language, row in sorted((row["first_language"], n) for n, row in enumerate(rows)):
        if language:
            groups[f"first language {language}"].append(row)
    return groups
