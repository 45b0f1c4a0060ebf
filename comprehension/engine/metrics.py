"""How well predictions match real guesses (section 5)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comprehension.engine.model import ComprehensionModel, Prediction
from comprehension.engine.normalisation import BLANK, COPY, matching_words
from comprehension.engine.puzzle import Example
from language.lexicon import words_in
from language.vectors import best_similarity, unit_vectors

RECALL_DEPTHS = (1, 25, 50)
# Charged for a guess outside the vocabulary, which the model gives no chance at all.
_LEAST_CHANCE = 1e-7

Summary = dict[str, float | None]


class Outcome(NamedTuple):
    """One held-out guess. A measure that does not apply to it is NaN."""

    hit: int
    log_chance: float
    rank: float
    correct: float
    p_correct: float
    quality: float
    best_quality: float
    expected_quality: float


def outcomes(model: ComprehensionModel, examples: Sequence[Example]) -> list[Outcome]:
    """One for each guess, in order."""
    found: dict[int, list[Outcome]] = {}
    vectors = np.empty(0)
    for index, predictions in model.predict_all([example.puzzle for example in examples]):
        if not len(vectors):
            vectors = unit_vectors(predictions[0].vocabulary.words)
        example = examples[index]
        found[index] = [
            _outcome(example.hit, *row, vectors)
            for row in zip(predictions, example.guesses, example.typed, strict=True)
        ]
    return [outcome for index in sorted(found) for outcome in found[index]]


def _outcome(
    hit: int, prediction: Prediction, normal: str, typed: str, vectors: np.ndarray
) -> Outcome:
    slot, words = prediction.slot, words_in(typed)
    rank = correct = p_correct = quality = best_quality = expected_quality = math.nan
    if words:
        top = [word for word, _ in prediction.top(max(RECALL_DEPTHS))]
        rank = top.index(" ".join(words)) + 1 if " ".join(words) in top else math.inf
    if prediction.p_correct is not None:
        correct = bool(matching_words(typed, " ".join(slot.reference)))
        p_correct = prediction.p_correct
    references = unit_vectors(slot.reference).T
    if normal != BLANK and references.any():
        chances = prediction.over_words()
        qualities = (vectors @ references).max(axis=1)
        quality = best_similarity([slot.foreign if normal == COPY else normal], slot.reference)
        best_quality, expected_quality = qualities[chances.argmax()], chances @ qualities
    log_chance = math.log(max(prediction.chance_of(normal), _LEAST_CHANCE))
    return Outcome(
        hit, log_chance, rank, correct, p_correct, quality, best_quality, expected_quality
    )


def summarise(held_out: Sequence[Outcome]) -> Summary:
    """Recall@k is the share of non-blank guesses, as typed, among the k likeliest (Table 1).

    Quality is a word's cosine with the reference. Quality correlation is Pearson's r between the
    guess's quality and that of the likeliest prediction, or the expected quality (Table 2).
    """
    _, log_chance, rank, correct, p_correct, quality, best, expected = (
        np.array(held_out, dtype=float).reshape(-1, len(Outcome._fields)).T
    )
    typed, rated = rank[~np.isnan(rank)], ~np.isnan(quality)
    return {
        "guesses": len(held_out),
        "guesses_with_quality": int(rated.sum()),
        **{f"recall_at_{depth}": _mean(typed <= depth) for depth in RECALL_DEPTHS},
        "expected_qc": _pearson(quality[rated], expected[rated]),
        "best_qc": _pearson(quality[rated], best[rated]),
        "log_likelihood": _mean(log_chance),
        "share_right": _mean(correct[~np.isnan(correct)]),
        "predicted_share_right": _mean(p_correct[~np.isnan(p_correct)]),
    }


def extra_loss_by_hit(
    new: ComprehensionModel, old: ComprehensionModel, examples: Sequence[Example]
) -> list[float]:
    """The new model's mean log loss less the old one's. A HIT's guesses are not independent."""
    by_hit = defaultdict(list)
    for now, before in zip(outcomes(new, examples), outcomes(old, examples), strict=True):
        by_hit[now.hit].append(before.log_chance - now.log_chance)
    return [float(np.mean(losses)) for losses in by_hit.values()]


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
