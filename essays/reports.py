"""What a training run reports of its held-out scores, and when that calls for a warning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from essays.engine.agreement import agreement
from essays.engine.targets import OVERALL
from essays.models import Scale
from lms.figures import Breakdown, Metric

MIN_MARKS_TO_REPORT = 20
# The usual bars for automated scoring.
LEAST_KAPPA = 0.70
MOST_DIFFERENCE = 0.15
MOST_GROUP_DIFFERENCE = 0.10
# Below this, scores are not even a rough guide.
LEAST_USEFUL_KAPPA = 0.30

UNUSABLE = (
    "This scale's model can no longer be used, so essays get places and flags but no scores. "
    "Ask staff to retrain it."
)
_BACKWARDS = (
    "Higher marks go with weaker writing on this scale, so the ranking puts the weakest first. "
    "A scale on which 1 is best should be set up as labels, worst first."
)

_NEWER = "not measured"
METRICS = [
    Metric("essays", "Marked essays", ",.0f", "Essays"),
    Metric("left_out", "Flagged and left out", ",.0f", if_absent="0", in_breakdowns=False),
    Metric("pearson", "Pearson's r", ".3f", "r"),
    Metric("spearman", "Spearman's ρ", ".3f", "ρ"),
    Metric("rmse", "Root mean squared error", ".2f", "RMSE"),
    Metric("kappa", "Quadratic weighted kappa", ".3f", "Kappa", _NEWER),
    Metric("exact", "Exact agreement", ".0%", "Exact", _NEWER),
    Metric("adjacent", "Adjacent agreement", ".0%", "Adjacent", _NEWER),
    Metric("difference", "Standardised mean difference", "+z.2f", "Difference", _NEWER),
]
BREAKDOWNS = [Breakdown("criteria", "Criterion"), Breakdown("first_languages", "First language")]


def held_out_metrics(
    scale: Scale,
    marks: Mapping[str, Sequence[float]],
    scores: Mapping[str, np.ndarray],
    first_languages: Sequence[str],
) -> dict[str, Any]:
    """`marks` and `scores` are by criterion. One that the model left out has no scores."""

    def figures(criterion: str, rows: Sequence[int] | slice = slice(None)) -> dict[str, Any]:
        everyone = np.array(marks[criterion])
        given = everyone[rows]
        known = ~np.isnan(given)
        found: dict[str, Any] = dict.fromkeys(m.key for m in METRICS if m.in_breakdowns)
        if criterion in scores and known.sum() >= MIN_MARKS_TO_REPORT:
            pairs = given[known], scores[criterion][rows][known]
            found |= agreement(*pairs, scale.minimum, scale.step, everyone[~np.isnan(everyone)])
        return found | {"essays": int(known.sum())}

    return figures(OVERALL) | {
        "criteria": [{"name": name} | figures(name) for name in marks if name != OVERALL],
        "first_languages": [
            {"name": first_languages[rows[0]]} | figures(OVERALL, rows)
            for rows in _speakers(first_languages)
        ],
    }


def warnings_about(metrics: Mapping[str, Any]) -> list[str]:
    """One sentence or two for each kind of shortfall, naming where it shows."""
    parts = [
        ("overall", metrics, MOST_DIFFERENCE),
        *((f"for {part['name']}", part, MOST_DIFFERENCE) for part in metrics.get("criteria", [])),
        *(
            (f"for learners whose first language is {part['name']}", part, MOST_GROUP_DIFFERENCE)
            for part in metrics.get("first_languages", [])
        ),
    ]
    useless: list[str] = []
    loose: list[str] = []
    generous, harsh = [], []
    for where, figures, bar in parts:
        kappa, difference = figures.get("kappa"), figures.get("difference") or 0
        if kappa is not None and kappa < LEAST_KAPPA:
            (useless if kappa < LEAST_USEFUL_KAPPA else loose).append(
                f"{where} (kappa {kappa:.3f})"
            )
        if difference > bar:
            generous.append(f"{where} (by {difference:.2f} standard deviations)")
        if difference < -bar:
            harsh.append(f"{where} (by {-difference:.2f} standard deviations)")
    sentences = {
        "Scores hardly agree with teachers' marks {}. Do not rely on those scores.": useless,
        "Scores agree with teachers' marks less well than they should {}. The usual bar is "
        f"{LEAST_KAPPA:.2f}, so treat them as a rough guide.": loose,
        "Scores run higher than teachers' marks {}. Check them before you rely on them.": generous,
        "Scores run lower than teachers' marks {}. Check them before you rely on them.": harsh,
    }
    warnings = [_BACKWARDS] if metrics.get("runs_backwards") else []
    if metrics["essays"] < MIN_MARKS_TO_REPORT:
        warnings.append(
            f"The model learned from only {metrics['essays']} marks, too few to tell how far off "
            f"its scores are. Mark at least {MIN_MARKS_TO_REPORT} essays: it retrains as you go."
        )
    return warnings + [text.format(", ".join(found)) for text, found in sentences.items() if found]


def _speakers(first_languages: Sequence[str]) -> list[list[int]]:
    """The rows of each language that was recorded, in any letter case, commonest first."""
    rows = defaultdict(list)
    for row, language in enumerate(first_languages):
        if language:
            rows[language.casefold()].append(row)
    return sorted(rows.values(), key=len, reverse=True)
