"""How well predictions match real guesses (section 5)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from comprehension.engine.calibration import area_under_curve, calibration_error
from comprehension.engine.model import ComprehensionModel, Prediction
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.engine.puzzle import Example
from comprehension.engine.vocabulary import OTHER, Vocabulary
from language.lexicon import DICTIONARY_SIZE, words_in
from language.vectors import best_similarity, unit_vectors

RECALL_DEPTHS = (1, 25, 50)
# Charged for a guess that the model gives no chance at all.
_LEAST_CHANCE = 1e-7

Summary = dict[str, float | None]


class Outcome(NamedTuple):
    """One held-out guess. A measure that does not apply to it is NaN."""

    hit: int
    log_chance: float
    rank: float
    correct: float
    p_correct: float
    blank: float
    p_blank: float
    quality: float
    best_quality: float
    expected_quality: float


def outcomes(model: ComprehensionModel, examples: Sequence[Example]) -> list[Outcome]:
    """One for each guess, in order."""
    found: dict[int, list[Outcome]] = {}
    for index, predictions in model.predict_all([example.puzzle for example in examples]):
        example = examples[index]
        found[index] = [
            _outcome(example.hit, *row)
            for row in zip(predictions, example.guesses, example.typed, example.right, strict=True)
        ]
    _qualities.cache_clear()
    return [outcome for index in sorted(found) for outcome in found[index]]


def columns(held_out: Sequence[Outcome]) -> dict[str, np.ndarray]:
    table = np.array(held_out, dtype=float).reshape(-1, len(Outcome._fields))
    return dict(zip(Outcome._fields, table.T, strict=True))


def _outcome(hit: int, prediction: Prediction, normal: str, typed: str, right: bool) -> Outcome:
    slot, words = prediction.slot, words_in(typed)
    rank = correct = p_correct = quality = best_quality = expected_quality = math.nan
    if words:
        top = [word for word, _ in prediction.top(max(RECALL_DEPTHS))]
        rank = top.index(" ".join(words)) + 1 if " ".join(words) in top else math.inf
    if prediction.p_correct is not None:
        correct, p_correct = right, prediction.p_correct
    if normal != BLANK and unit_vectors(slot.reference).any():
        chances = prediction.over_words()
        qualities = _qualities(prediction.vocabulary, slot.reference)
        quality = best_similarity([slot.foreign if normal == COPY else normal], slot.reference)
        best_quality, expected_quality = qualities[chances.argmax()], chances @ qualities
    # <OTHER> shares its chance among all the words that it stands for.
    chance = prediction.chance_of(normal) or prediction.chance_of(OTHER) / DICTIONARY_SIZE
    return Outcome(
        *(hit, math.log(max(chance, _LEAST_CHANCE)), rank, correct, p_correct),
        *(normal == BLANK, prediction.p_blank, quality, best_quality, expected_quality),
    )


@lru_cache(maxsize=1_000)
def _qualities(vocabulary: Vocabulary, reference: tuple[str, ...]) -> np.ndarray:
    return vocabulary.table(lambda words: words.cosines(unit_vectors(reference))).max(axis=0)


def summarise(held_out: Sequence[Outcome]) -> Summary:
    """Recall@k is the share of non-blank guesses, as typed, among the k likeliest (Table 1).

    Quality is a word's cosine with the reference. Quality correlation is Pearson's r between the
    guess's quality and that of the likeliest prediction, or the expected quality (Table 2).
    """
    of = columns(held_out)
    ranks, rated = of["rank"][~np.isnan(of["rank"])], ~np.isnan(of["quality"])
    right, p_right = (of[name][~np.isnan(of["correct"])] for name in ("correct", "p_correct"))
    return {
        "guesses": len(held_out),
        "guesses_with_quality": int(rated.sum()),
        **{f"recall_at_{depth}": _mean(ranks <= depth) for depth in RECALL_DEPTHS},
        "expected_qc": _pearson(of["quality"][rated], of["expected_quality"][rated]),
        "best_qc": _pearson(of["quality"][rated], of["best_quality"][rated]),
        "log_likelihood": _mean(of["log_chance"]),
        "share_right": _mean(right),
        "predicted_share_right": _mean(p_right),
        "auc": area_under_curve(p_right, right),
        "calibration_error": calibration_error(p_right, right),
        "share_blank": _mean(of["blank"]),
        "predicted_share_blank": _mean(of["p_blank"]),
        "blank_auc": area_under_curve(of["p_blank"], of["blank"]),
    }


def loss_by_hit(held_out: Sequence[Outcome]) -> dict[int, float]:
    """Mean log loss. A HIT's guesses are not independent, so tests of significance count HITs."""
    by_hit = defaultdict(list)
    for outcome in held_out:
        by_hit[outcome.hit].append(-outcome.log_chance)
    return {hit: sum(losses) / len(losses) for hit, losses in by_hit.items()}


def correlations_differ(first: float, second: float, count: int) -> float:
    """The two-sided p of Preacher (2002): z = (atanh r₁ - atanh r₂) / √(2 / (n - 3))."""
    one, other = np.arctanh(np.clip([first, second], -0.999999, 0.999999))
    return math.erfc(abs(one - other) * math.sqrt(max(count - 3, 0)) / 2)


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None


def _pearson(left: np.ndarray, right: np.ndarray) -> float | None:
    if len(left) < 3 or not np.ptp(left) or not np.ptp(right):
        return None
    return float(np.corrcoef(left, right)[0, 1])
