"""Finds stretches of an essay that are not English sentences.

Each word gives some evidence, and a stretch is filler if its evidence pays for its two edges. Edges
cost less between sentences, which is where a cut then falls.
"""

import re
from functools import cache
from itertools import pairwise, repeat

import numpy as np

from essays.engine.error_rate import bigram_total_and_rarest
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.pieces import Break, Cut, Pieces, runs
from essays.engine.gaming.word_kinds import Kind
from essays.engine.parsing import Span
from essays.engine.slides.connectives import CLASS_OF
from language.bigrams import bigram_counts, word_counts

# The cost of an edge at each kind of `Break`.
_FOREIGN_EDGES = np.array([7.0, 5.5, 3.0, 3.0])
_LIST_EDGES = np.array([9.0, 6.0, 5.0, 4.5])
_JUMBLE_EDGES = np.array([12.0, 9.0, 7.0, 7.0])

_NAME_WEIGHT = 0.4  # Addresses, titles and signatures are honest, and are not sentences.
_ENGLISH_SHARE = 0.25
_CLEARLY_ENGLISH, _CLEARLY_FOREIGN = -1.0, 0.75  # Evidence for each word.
_LANGUAGE_RATIO = 2  # Of words to noise.

_LIST_EVIDENCE = {
    Kind.GRAMMAR: -4.0,
    Kind.COMMON: 0.8,
    Kind.RARE: 1.8,
    Kind.UNKNOWN: 0.5,
    Kind.FOREIGN: 0.5,
    Kind.NOISE: 0.3,
}
_LIST_EVIDENCE_BY_KIND = np.array([_LIST_EVIDENCE[kind] for kind in Kind])
_STRAY_GRAMMAR_EVIDENCE = -1.0  # For a grammar word that goes with neither neighbour.
_PAIR_WEIGHT = 0.4
_ITEM_EVIDENCE = 1.0  # At least, for any word that stands alone between commas or stops.
# "I like apples, rice, fish ..." is a sentence, until it has gone on for very long.
_INTRODUCTION_WORDS = 4
_PUNCTUATED_SHARE = 0.15
_INTRODUCED_LIST_EVIDENCE = 30.0

_PAIR_EVIDENCE_BOUNDS = (-2.0, 2.0)
_CHANCE_PMI = 0.3
# A text that is jumbled throughout is scrambled and not padded, and is left for that detector.
_PROSE_EVIDENCE = -0.4
_PROSE_WORDS = 25

_PILED_CONNECTIVES = 4
_OTHER_CONNECTIVES = (
    "above all, actually, admittedly, after all, afterwards, albeit, alternatively, as a matter of "
    "fact, basically, certainly, clearly, eventually, first, first and foremost, for example, for "
    "instance, importantly, in essence, in fact, in my opinion, in other words, in particular, "
    "indeed, last but not least, meanwhile, namely, needless to say, next, notably, "
    "notwithstanding, obviously, of course, overall, second, specifically, still, subsequently, "
    "thereby, to begin with, to summarise, to summarize, ultimately, undoubtedly, yet"
)
_CONNECTIVES = frozenset([*CLASS_OF, *_OTHER_CONNECTIVES.split(", ")])
_CONNECTIVE_WORDS = frozenset(" ".join(_CONNECTIVES).split())
_CONNECTIVE = re.compile(rf"\b(?:{'|'.join(sorted(_CONNECTIVES, key=lambda c: (-len(c), c)))})\b")
_CONNECTIVE_PILE = re.compile(rf"(?:(?>{_CONNECTIVE.pattern}) ){{{_PILED_CONNECTIVES},}}")


def not_english(pieces: Pieces) -> list[Cut]:
    """Other languages, gibberish, numbers and symbols."""
    evidence = pieces.evidence * pieces.sizes
    evidence[_names(pieces) & (evidence > 0)] *= _NAME_WEIGHT
    cuts = []
    for start, end in _stretches(evidence, _FOREIGN_EDGES[pieces.breaks]):
        if _is_misspelt_english(evidence[start:end], pieces.kinds[start:end]):
            continue
        words = np.bincount(pieces.kinds[start:end], pieces.sizes[start:end], len(Kind))
        # A language with no word list shows as unknown words that can be pronounced.
        is_language = (
            words[Kind.FOREIGN] + words[Kind.UNKNOWN] > _LANGUAGE_RATIO * words[Kind.NOISE]
        )
        kind = Flag.OTHER_LANGUAGE if is_language else Flag.WORD_LIST
        cuts.append(Cut(kind, start, end))
    return cuts


def _is_misspelt_english(evidence: np.ndarray, kinds: np.ndarray) -> bool:
    """Spelling by ear hits on foreign words, but the small English ones between them stay right."""
    is_english = (kinds == Kind.GRAMMAR) | ((kinds == Kind.COMMON) & (evidence <= _CLEARLY_ENGLISH))
    return is_english.mean() >= _ENGLISH_SHARE and evidence.mean() < _CLEARLY_FOREIGN


def piled_connectives(pieces: Pieces) -> list[Cut]:
    cuts = []
    is_candidate = np.fromiter(map(_CONNECTIVE_WORDS.__contains__, pieces.words), bool)
    for start, end in runs(is_candidate, _PILED_CONNECTIVES):
        text, position = " ".join(pieces.words[start:end]) + " ", 0
        for pile in _CONNECTIVE_PILE.finditer(text):
            first = start + text.count(" ", position, pile.start())
            start, position = first + pile[0].count(" "), pile.end()
            cuts.append(Cut(Flag.WORD_LIST, first, start))
    return cuts


def lists_and_jumbles(pieces: Pieces) -> list[Cut]:
    pairs = _pair_evidence(pieces)
    return _word_lists(pieces, pairs) or _jumbles(pieces, pairs)


def _word_lists(pieces: Pieces, pairs: np.ndarray) -> list[Cut]:
    """Words with none of the grammar that would make a sentence of them."""
    evidence = _LIST_EVIDENCE_BY_KIND[pieces.kinds]
    is_stray = (pairs[:-1] >= 0) & (pairs[1:] >= 0) & (pairs[:-1] + pairs[1:] > 0)
    evidence[is_stray] = evidence[is_stray].clip(min=_STRAY_GRAMMAR_EVIDENCE)
    evidence += _PAIR_WEIGHT * pairs[:-1]
    evidence[_names(pieces) & (evidence > 0)] *= _NAME_WEIGHT
    is_item = pieces.pauses & np.append(True, pieces.pauses[:-1]) & (pieces.kinds != Kind.NOISE)
    evidence[is_item] = evidence[is_item].clip(min=_ITEM_EVIDENCE)

    def is_introduced(start: int, end: int) -> bool:
        opening = evidence[start : start + _INTRODUCTION_WORDS]
        is_in_a_sentence = pieces.breaks[start] < Break.SENTENCE or opening.min() < 0
        return is_in_a_sentence and pieces.pauses[start:end].mean() >= _PUNCTUATED_SHARE

    return [
        Cut(Flag.WORD_LIST, start, end)
        for start, end in _stretches(evidence, _LIST_EDGES[pieces.breaks])
        if not is_introduced(start, end) or evidence[start:end].sum() >= _INTRODUCED_LIST_EVIDENCE
    ]


def _jumbles(pieces: Pieces, pairs: np.ndarray) -> list[Cut]:
    """Words in no order amid prose: a list of the commonest words, or a passage reshuffled."""
    stretches = _stretches(pairs[:-1], _JUMBLE_EDGES[pieces.breaks])
    is_prose = np.ones(len(pieces), bool)
    for start, end in stretches:
        is_prose[start:end] = False
    if is_prose.sum() < _PROSE_WORDS or pairs[:-1][is_prose].mean() > _PROSE_EVIDENCE:
        return []
    return [Cut(Flag.WORD_LIST, start, end) for start, end in stretches]


def _pair_evidence(pieces: Pieces) -> np.ndarray:
    """For each break, the evidence that the words on either side met by chance. 0 if unknown."""
    total, rarest = bigram_total_and_rarest()
    shares = np.fromiter(map(word_counts().get, pieces.words, repeat(0)), float) / _word_total()
    expected = total * shares[:-1] * shares[1:]
    observed = np.fromiter(map(bigram_counts().get, pairwise(pieces.words), repeat(0)), float)
    # All that is known of an unseen pair is that it is rarer than the rarest in the list.
    observed = np.where(observed > 0, observed, np.minimum(expected, rarest / 2))
    judged = (expected > 0) & ~pieces.pauses[:-1]
    evidence = np.zeros(len(pieces) + 1)
    pmi = np.log(observed[judged] / expected[judged])
    evidence[1:-1][judged] = (_CHANCE_PMI - pmi).clip(*_PAIR_EVIDENCE_BOUNDS)
    return evidence


def _names(pieces: Pieces) -> np.ndarray:
    return pieces.breaks[:-1] == Break.CAPITAL


def _stretches(evidence: np.ndarray, edges: np.ndarray) -> list[Span]:
    """The spans with the greatest total of evidence less edges, by Viterbi's algorithm."""
    totals = np.append(0, evidence.cumsum())
    if (totals - edges - np.minimum.accumulate(totals + edges)).max() <= 0:
        return []  # As for nearly every essay.
    outside, inside, start = 0.0, -np.inf, 0
    closed: list[Span] = []
    for position, (gain, edge) in enumerate(zip([*evidence.tolist(), 0], edges, strict=True)):
        if inside - edge > outside:
            outside = inside - edge
            closed.append((start, position))
        elif outside - edge > inside:
            inside, start = outside - edge, position
        inside += gain
    best: list[Span] = []
    for span in reversed(closed):
        if not best or span[1] <= best[-1][0]:
            best.append(span)
    return best[::-1]


@cache
def _word_total() -> int:
    return sum(word_counts().values())
