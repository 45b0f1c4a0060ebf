"""Everything that is said about one assignment's essays, for the site and the commands alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.coherence import Coherence, coherence_of
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.flags import flags_of
from essays.engine.gaming.padding import Trimmed
from essays.engine.model import EssayModel
from essays.engine.reasons import Reason, reasons_for
from essays.engine.standing import Marked, standing, to_mark_next
from essays.engine.targets import OVERALL

SUGGESTIONS = 20


class Script(NamedTuple):
    trimmed: Trimmed
    analysis: Analysis  # Of the trimmed text.
    mark: float | None = None
    # If the model learned from it. The model itself would only repeat the mark.
    held_out: Mapping[str, float] | None = None


class Estimate(NamedTuple):
    score: float
    # The 80% interval. Models of formats 1 and 2 have none.
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Appraisal:
    """A flagged essay has its flags and nothing else: it is for a person to judge."""

    flags: tuple[Flag, ...] = ()
    estimates: dict[str, Estimate] = field(default_factory=dict)  # OVERALL and each criterion.
    standing: float | None = None  # In place of estimates, while there is no model.
    reasons: tuple[Reason, ...] = ()
    coherence: Coherence | None = None
    priority: int | None = None  # 1 for the essay to mark next.


def appraise(
    scripts: Sequence[Script], model: EssayModel | None, marked_elsewhere: Sequence[Marked] = ()
) -> list[Appraisal]:
    """`marked_elsewhere` are other essays on the scale. They move standings and suggestions."""
    flags = flags_of([s.trimmed for s in scripts], [s.analysis for s in scripts])
    sound = [script for script, found in zip(scripts, flags, strict=True) if not found]
    appraised = iter(_appraise_sound(sound, model, marked_elsewhere))
    return [Appraisal(found) if found else next(appraised) for found in flags]


def _appraise_sound(
    scripts: Sequence[Script], model: EssayModel | None, marked_elsewhere: Sequence[Marked]
) -> list[Appraisal]:
    analyses = [script.analysis for script in scripts]
    marked = [*marked_elsewhere, *((s.analysis, s.mark) for s in scripts if s.mark is not None)]
    if model:
        estimates = _estimates(scripts, model)
        scores = np.array([estimate[OVERALL].score for estimate in estimates])
    else:
        estimates = [{} for _ in scripts]
        scores = standing(analyses, marked)
    reasons, priorities = reasons_for(analyses, scores), _priorities(scripts, marked)
    return [
        Appraisal(
            estimates=estimates[row],
            standing=None if model else float(scores[row]),
            reasons=reasons[row],
            coherence=coherence_of(script.analysis, script.trimmed.original),
            priority=priorities.get(row),
        )
        for row, script in enumerate(scripts)
    ]


def _estimates(scripts: Sequence[Script], model: EssayModel) -> list[dict[str, Estimate]]:
    scores = model.scores([script.analysis for script in scripts])

    def estimate(row: int, name: str) -> Estimate:
        score = (scripts[row].held_out or {}).get(name, float(scores[name][row]))
        return Estimate(score, *model.scorers[name].calibration.interval(score))

    return [{name: estimate(row, name) for name in scores} for row in range(len(scripts))]


def _priorities(scripts: Sequence[Script], marked: Sequence[Marked]) -> dict[int, int]:
    waiting = [row for row, script in enumerate(scripts) if script.mark is None]
    known = [analysis for analysis, _ in marked]
    chosen = to_mark_next([scripts[row].analysis for row in waiting], known, SUGGESTIONS)
    return {waiting[index]: priority for priority, index in enumerate(chosen, start=1)}
