"""The experiments behind the paper's Tables 1 to 3 and Figures 4 and 5, and calibration."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from comprehension.engine.calibration import reliability
from comprehension.engine.metrics import (
    Outcome,
    columns,
    correlations_differ,
    loss_by_hit,
    outcomes,
    summarise,
)
from comprehension.engine.presets import ABLATIONS, Preset
from comprehension.engine.splits import Split
from comprehension.engine.training import Progress, TrainingSet, no_progress, vocabulary_for

_POINTS_PLOTTED = 1_500
# In nats a guess. Two fits of the same model may differ by this much, and significantly so.
_CONVERGED = 0.005


def evaluate(
    splits: Sequence[Split],
    preset: Preset,
    english: Sequence[str] = (),
    candidates: int = 0,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Pool the held-out guesses of all splits, as JSON. No test guess informs any model."""
    ablations = {name: groups for name, groups in ABLATIONS.items() if groups[0] in preset.groups}
    pooled: dict[str, list[Outcome]] = defaultdict(list)
    chosen, variants = [], {"basic": (), **ablations}
    for train, test in splits:
        data = TrainingSet(train, vocabulary_for(train, preset, english, candidates), preset)
        test = data.classmates.inform_all(test)
        adapted = data.fit()
        chosen.append(adapted.regularisation)
        pooled["user_adapted"] += (complete := outcomes(adapted.model, test))
        for done, (name, without) in enumerate(variants.items(), start=1):
            if adapted.has_seen(without) if without else adapted.model.weights.personal:
                fitted = data.fit(user_adapted=bool(without), without=without, start=adapted)
                pooled[name] += outcomes(fitted.model, test)
            else:
                pooled[name] += complete
            progress((len(chosen) - 1 + done / len(variants)) / len(splits))

    of = columns(whole := pooled["user_adapted"])
    known = ~np.isnan(of["correct"])
    return {
        "basic": summarise(pooled["basic"]),
        "user_adapted": summarise(whole),
        "adaptation": _differences(pooled["basic"], whole),
        "ablations": [
            {"removed": name, **summarise(pooled[name]), "p": _differences(pooled[name], whole)}
            for name in ablations
        ],
        "reliability": [
            b._asdict() for b in reliability(of["p_correct"][known], of["correct"][known])
        ],
        "qualities": _qualities(pooled["basic"]),
        "regularisations": chosen,
    }


def _differences(one: Sequence[Outcome], other: Sequence[Outcome]) -> dict[str, float | None]:
    """Two-sided p: Preacher's for the correlations, and a paired t-test's for the likelihood."""
    from scipy.stats import ttest_1samp

    first, second = summarise(one), summarise(other)
    found: dict[str, float | None] = {}
    for key in ("expected_qc", "best_qc"):
        a, b, count = first[key], second[key], int(first["guesses_with_quality"] or 0)
        found[key] = None if a is None or b is None else correlations_differ(a, b, count)
    gaps = np.subtract([*loss_by_hit(one).values()], [*loss_by_hit(other).values()])
    differs = len(gaps) > 2 and abs(gaps.mean()) > _CONVERGED
    return found | {"log_likelihood": float(ttest_1samp(gaps, 0).pvalue) if differs else None}


def _qualities(held_out: Sequence[Outcome]) -> list[list[float]]:
    """A sample of guesses: each one's quality, that of the likeliest guess, and the expected."""
    of = columns(held_out)
    points = np.column_stack([of["quality"], of["best_quality"], of["expected_quality"]])
    points = points[~np.isnan(of["quality"])]
    return np.random.default_rng(0).permutation(points)[:_POINTS_PLOTTED].round(2).tolist()
