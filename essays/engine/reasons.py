"""Says why an essay scores above or below its classmates, in a teacher's words.

The encoder's 768 numbers mean nothing to a reader. So the scores are regressed on aspects that do,
and an essay's reasons are the aspects that move it furthest.
"""

import re
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.probing.mistakes import Mistake
from essays.engine.proficiency import accuracy_by_kind, proficiency
from essays.engine.scorer import runs_against

_MOST_REASONS = 3
_LEAST_DEVIATION = 0.5
# A small class is compared with the anchor essays too, as if they were this many classmates.
_ANCHORS_AS_CLASSMATES = 3
_LEAST_CHANCE_TO_QUOTE = 0.5
_QUOTED_WORDS = 2  # On each side.
_QUOTED_CHARACTERS = 120
_WORD = re.compile(r"\S+")


class Reason(NamedTuple):
    helps: bool
    text: str


class _Aspect(NamedTuple):
    strength: str
    weakness: str
    usual_weight: float
    mistake: Mistake | None = None


_ASPECTS = (
    _Aspect("Spelling is better than most", "Spelling mistakes", 0.1, Mistake.SPELLING),
    _Aspect(
        "Punctuation and capitals are better than most",
        "Mistakes in punctuation or capitals",
        0.1,
        Mistake.PUNCTUATION,
    ),
    _Aspect(
        "Articles and prepositions are better than most",
        "Wrong or missing articles and prepositions",
        0.1,
        Mistake.SMALL_WORD,
    ),
    _Aspect(
        "Tense, agreement and plurals are better than most",
        "Mistakes in tense, agreement or plurals",
        0.1,
        Mistake.WORD_FORM,
    ),
    _Aspect(
        "The choice and order of words is more natural than most",
        "Awkward choice or order of words",
        0.15,
        Mistake.WORDING,
    ),
    _Aspect("The phrasing is more mature than most", "The phrasing is simpler than most", 0.15),
    _Aspect("The vocabulary is wider than most", "The vocabulary is narrower than most", 0.15),
    _Aspect(
        "It is longer and more developed than most",
        "It is shorter and less developed than most",
        0.15,
    ),
)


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
    measured = analysis.read(proficiency)
    return [*accuracy_by_kind(analysis), measured.level, measured.variety, measured.length]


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
    if runs_against(aspects @ usual, scores):
        scores = -scores
    pull = np.sqrt(_ANCHORS_AS_CLASSMATES + len(scores) / 2)
    rows = np.vstack([aspects - aspects.mean(axis=0), pull * np.eye(len(usual))])
    return nnls(rows, np.concatenate([(scores - scores.mean()) / scores.std(), pull * usual]))[0]


def _main_reasons(
    analysis: Analysis, aspects: np.ndarray, weights: np.ndarray
) -> tuple[Reason, ...]:
    effects = aspects * weights
    examples = ["" if a.mistake is None else _example(analysis, a.mistake) for a in _ASPECTS]
    # A teacher who can see such a mistake will not believe praise for avoiding them.
    largest = [n for n in np.argsort(-np.abs(effects)) if effects[n] <= 0 or not examples[n]]
    # An essay in the middle in every way still has one reason.
    main = [n for n in largest[:_MOST_REASONS] if abs(aspects[n]) >= _LEAST_DEVIATION] or largest[
        :1
    ]
    reasons = [_reason(_ASPECTS[n], examples[n], helps=bool(effects[n] > 0)) for n in main]
    return (*reasons, *map(_not_counted, analysis.left_out))


def _not_counted(passage: str) -> Reason:
    quoted = shorten(passage, _QUOTED_CHARACTERS, placeholder="…")
    return Reason(False, f"Not counted, as it looks like padding: “{quoted}”")


def _reason(aspect: _Aspect, example: str, *, helps: bool) -> Reason:
    text = aspect.strength if helps else aspect.weakness
    return Reason(helps, f"{text}, as in “{example}”." if example else f"{text}.")


def _example(analysis: Analysis, mistake: Mistake) -> str:
    """The likeliest mistake of this kind, among whole words of its sentence. Empty if in doubt."""
    chances = analysis.encoding.mistakes[:, mistake]
    if chances.max(initial=0) < _LEAST_CHANCE_TO_QUOTE:
        return ""
    start, end = analysis.offsets[int(chances.argmax())]
    if mistake is Mistake.SPELLING:
        return analysis.text[start:end]
    first, last = next(span for span in analysis.written_sentences if start < span[1])
    words = list(_WORD.finditer(analysis.text, first, last))
    at = next(n for n, word in enumerate(words) if start < word.end())
    quoted = words[max(at - _QUOTED_WORDS, 0) : at + _QUOTED_WORDS + 1]
    return " ".join(word[0] for word in quoted).strip(" .,;:")
