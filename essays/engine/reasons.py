"""Says why an essay scores above or below its classmates, in a teacher's words.

The encoder's 768 numbers mean nothing to a reader. So the scores are regressed on aspects that do,
and an essay's reasons are the aspects that move it furthest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.mistakes import Mistake
from essays.engine.proficiency import mistake_rates, proficiency

_MOST_REASONS = 3
_LEAST_DEVIATION = 0.5
# A small class is compared with the anchor essays too, as if they were this many classmates.
_ANCHORS_AS_CLASSMATES = 3
_LEAST_CHANCE_TO_QUOTE = 0.5
_QUOTED_TOKENS = 2  # On each side.


class Reason(NamedTuple):
    helps: bool
    text: str


class _Aspect(NamedTuple):
    strength: str
    weakness: str
    usual_weight: float
    mistake: Mistake | None = None


_ASPECTS = (
    _Aspect("Accurate spelling", "Spelling mistakes", 0.1, Mistake.SPELLING),
    _Aspect(
        "Sound punctuation and capitals",
        "Mistakes in punctuation or capitals",
        0.1,
        Mistake.PUNCTUATION,
    ),
    _Aspect(
        "Good control of articles and prepositions",
        "Wrong or missing articles and prepositions",
        0.1,
        Mistake.SMALL_WORD,
    ),
    _Aspect(
        "Good control of tense, agreement and plurals",
        "Mistakes in tense, agreement or plurals",
        0.1,
        Mistake.WORD_FORM,
    ),
    _Aspect(
        "Natural choice and order of words",
        "Awkward choice or order of words",
        0.15,
        Mistake.WORDING,
    ),
    _Aspect("Mature, varied phrasing", "Simple, limited phrasing", 0.15),
    _Aspect("A wide vocabulary", "A narrow vocabulary, often repeated", 0.15),
    _Aspect("Ideas developed at length", "Short, with little development", 0.15),
)
# Of the root of each kind of mistake's rate.
_ANCHOR_MEANS = np.array([0.13, 0.14, 0.12, 0.13, 0.19])
_ANCHOR_DEVIATIONS = np.array([0.07, 0.07, 0.05, 0.06, 0.07])


def reasons_for(analyses: Sequence[Analysis], scores: np.ndarray) -> list[tuple[Reason, ...]]:
    if len(analyses) == 0:
        return []
    aspects = _among_classmates(np.array([_aspects(analysis) for analysis in analyses]))
    weights = _weights(aspects, scores)
    return [
        _main_reasons(analysis, row, weights)
        for analysis, row in zip(analyses, aspects, strict=True)
    ]


def _aspects(analysis: Analysis) -> list[float]:
    """In standard deviations from the mean anchor essay. Higher is better."""
    accuracies = (_ANCHOR_MEANS - np.sqrt(mistake_rates(analysis))) / _ANCHOR_DEVIATIONS
    measured = analysis.read(proficiency)
    return [*accuracies, measured.level, measured.variety, measured.length]


def _among_classmates(aspects: np.ndarray) -> np.ndarray:
    count = len(aspects) + _ANCHORS_AS_CLASSMATES
    centred = aspects - aspects.sum(axis=0) / count
    return centred / np.sqrt(((centred**2).sum(axis=0) + _ANCHORS_AS_CLASSMATES) / count)


def _weights(aspects: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Ridge regression towards the usual weights, in which no fault may count in favour."""
    from scipy.optimize import nnls

    usual = np.array([aspect.usual_weight for aspect in _ASPECTS])
    if np.ptp(scores) == 0:
        return usual
    pull = np.sqrt(_ANCHORS_AS_CLASSMATES + len(scores) / 2)
    rows = np.vstack([aspects - aspects.mean(axis=0), pull * np.eye(len(usual))])
    return nnls(rows, np.concatenate([(scores - scores.mean()) / scores.std(), pull * usual]))[0]


def _main_reasons(
    analysis: Analysis, aspects: np.ndarray, weights: np.ndarray
) -> tuple[Reason, ...]:
    effects = aspects * weights
    largest = np.argsort(-np.abs(effects), kind="stable")[:_MOST_REASONS]
    # An essay in the middle in every way still has one reason.
    marked = [n for n in largest if abs(aspects[n]) >= _LEAST_DEVIATION] or largest[:1]
    return tuple(_reason(analysis, _ASPECTS[n], helps=bool(effects[n] > 0)) for n in marked)


def _reason(analysis: Analysis, aspect: _Aspect, *, helps: bool) -> Reason:
    if helps:
        return Reason(True, f"{aspect.strength}.")
    example = "" if aspect.mistake is None else _example(analysis, aspect.mistake)
    return Reason(
        False, f"{aspect.weakness}, as in “{example}”." if example else f"{aspect.weakness}."
    )


def _example(analysis: Analysis, mistake: Mistake) -> str:
    chances = analysis.encoding.mistakes[:, mistake]
    if chances.max(initial=0) < _LEAST_CHANCE_TO_QUOTE:
        return ""
    token = int(chances.argmax())
    start, end = next(span for span in analysis.paragraphs if token < span[1])
    reach = 0 if mistake is Mistake.SPELLING else _QUOTED_TOKENS
    first, last = max(token - reach, start), min(token + reach, end - 1)
    return analysis.text[analysis.offsets[first][0] : analysis.offsets[last][1]]
