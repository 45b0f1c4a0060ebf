"""Fits the probes on the anchor essays, and on scrambled and padded copies of them.

Those of the default encoder are packaged. `make probes` fits them again.
"""

import logging
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from essays.engine.parsing import Parse, parse
from essays.engine.probing import sentence_order
from essays.engine.probing.anchors import CONTENT, Anchor, anchors
from essays.engine.probing.insertions import insertion_cues
from essays.engine.probing.mistakes import CORRECT, mistakes_in
from essays.engine.probing.padded_anchors import padded_anchors
from essays.engine.probing.probes import Probe, Probes, Scaling
from essays.engine.probing.scrambles import (
    WORD_SCRAMBLES,
    Scramble,
    plant,
    scramble_sentences,
    swap_within_part_of_speech,
)
from essays.engine.probing.states import States, states_of
from language import text_encoder
from language.cache import cached_folder
from language.threads import map_in_threads, one_thread

logger = logging.getLogger(__name__)

# Raise it with any change to the probes. Stored `full` models need the ones that they learned with.
VERSION = 1
_ORDERS_EACH = 2
_SENTENCES_PER_STRAY = 5
_LEVEL_PENALTY = 300


@cache
def probes_for(fingerprint: str) -> Probes:
    name = _file_name(fingerprint)
    if (CONTENT / name).exists():
        return Probes.load(CONTENT / name)

    def build(folder: Path) -> None:
        logger.info("Adapting the essay model to this encoder. This takes minutes, once.")
        fit_probes(anchors()).save(folder / name)

    return Probes.load(cached_folder(Path(name).stem, build) / name)


def fit_probes(essays: Sequence[Anchor]) -> Probes:
    from sklearn.linear_model import Ridge

    parses = list(parse(essay.text for essay in essays))
    states = list(map_in_threads(states_of, parses))
    means, tokens = np.array([s.mean for s in states]), np.concatenate([s.tokens for s in states])
    corrections = parse(essay.corrected for essay in essays)
    mistakes = np.concatenate(list(map(mistakes_in, parses, corrections)))
    wrong = mistakes != CORRECT
    swap_in_sentences = partial(swap_within_part_of_speech, across=False)
    with one_thread():
        # Held back hard: real learners' mistakes differ in detail from the anchors'.
        mistake = _classifier(tokens, wrong, cost=1e-4)
        return Probes(
            _fitted(Ridge(_LEVEL_PENALTY), means, np.array([essay.level for essay in essays])),
            mistake,
            _classifier(tokens[wrong], mistakes[wrong], cost=3e-3),
            _scramble_probe(parses, tokens, list(WORD_SCRAMBLES.values()), cost=3e-3),
            _scramble_probe(parses, tokens, [swap_in_sentences], cost=3e-2),
            *_order_probes(parses, states),
            _stray_probe(parses),
            _insertion_probe(essays, parses, mistake),
            Scaling.of(means),
            Scaling.of(tokens),
        )


def _scramble_probe(
    parses: Sequence[Parse], honest: np.ndarray, scrambles: Sequence[Scramble], *, cost: float
) -> Probe:
    random = np.random.default_rng(0)
    texts = [scrambles[n % len(scrambles)](essay, random) for n, essay in enumerate(parses)]
    scrambled = np.concatenate([s.tokens for s in map_in_threads(states_of, list(parse(texts)))])
    return _telling_apart(honest[::2], scrambled[::2], cost=cost)


def _order_probes(parses: Sequence[Parse], states: Sequence[States]) -> tuple[Probe, Probe]:
    """Places are learned from shuffled essays, in which a sentence's position tells nothing."""
    random = np.random.default_rng(0)
    originals = [essay for essay in parses for _ in range(_ORDERS_EACH)]
    shuffles = list(parse(scramble_sentences(essay, random) for essay in originals))
    jolts, cues, places = [], [], []
    for original, shuffled, read in zip(
        originals, shuffles, map_in_threads(states_of, shuffles), strict=True
    ):
        known = {sentence: n for n, sentence in enumerate(original.sentence_texts)}
        # One with no full stop has run into its new neighbour, and is not found.
        sources = np.array([known.get(sentence, np.nan) for sentence in shuffled.sentence_texts])
        found = np.isfinite(sources)
        jolts.append(sentence_order.join_cues(read)[np.diff(sources, prepend=-1) != 1])
        cues.append(sentence_order.place_cues(read)[found])
        places.append(sentence_order.places(sources[found].astype(int), max(known.values()) + 1))
    smooth = np.concatenate([sentence_order.join_cues(read) for read in states])
    return (
        _telling_apart(smooth, np.concatenate(jolts), cost=3e-3),
        _classifier(np.concatenate(cues), np.concatenate(places), cost=1e-3),
    )


def _stray_probe(parses: Sequence[Parse]) -> Probe:
    """Learned from essays that are in order but for sentences planted from other essays."""
    random, texts, planted = np.random.default_rng(0), [], []
    for row, essay in enumerate(parses):
        # Anchors on one task are neighbours in the file, so some strays are on the topic.
        donors = (parses[(row + step) % len(parses)] for step in (1, int(random.integers(2, 100))))
        strays = [s for donor in donors for s in donor.sentence_texts if s.endswith(".")]
        count = (len(essay.written_sentences) - 1) // _SENTENCES_PER_STRAY
        planted.append(random.permutation(strays)[:count].tolist())
        texts.append(plant(essay, planted[-1], random))
    essays = list(parse(texts))
    cues = map(sentence_order.stray_cues, essays, map_in_threads(states_of, essays))
    is_stray = [
        sentence in strays
        for essay, strays in zip(essays, planted, strict=True)
        for sentence in essay.sentence_texts
    ]
    return _classifier(np.concatenate(list(cues)), np.array(is_stray), cost=1e-3)


def _insertion_probe(essays: Sequence[Anchor], parses: Sequence[Parse], mistake: Probe) -> Probe:
    from scipy.special import expit

    def cues_of(essay: Parse) -> np.ndarray:
        states = states_of(essay)
        return insertion_cues(essay, states, expit(mistake(states.tokens)))

    texts, spans = zip(*padded_anchors(essays, parses), strict=True)
    examples = [*zip(parse(texts), spans, strict=True), *((essay, (0, 0)) for essay in parses)]
    cues = np.concatenate(list(map_in_threads(cues_of, [essay for essay, _ in examples])))
    is_padding = [
        first <= (start + end) / 2 < last
        for essay, (first, last) in examples
        for start, end in essay.written_sentences
    ]
    return _classifier(cues, np.array(is_padding), cost=1e-3)


def _telling_apart(usual: np.ndarray, odd: np.ndarray, *, cost: float) -> Probe:
    labels = np.repeat([False, True], [len(usual), len(odd)])
    return _classifier(np.concatenate([usual, odd]), labels, cost=cost, class_weight="balanced")


def _classifier(
    rows: np.ndarray, labels: np.ndarray, *, cost: float, class_weight: str | None = None
) -> Probe:
    from sklearn.linear_model import LogisticRegression

    return _fitted(
        LogisticRegression(C=cost, class_weight=class_weight, max_iter=500), rows, labels
    )


def _fitted(model: Any, rows: np.ndarray, targets: np.ndarray) -> Probe:
    """Fitted on standardised rows, and folded so that it takes raw ones."""
    scaling = Scaling.of(rows)
    model.fit(scaling(rows), targets)
    weights = (model.coef_ / scaling.deviation).squeeze().T
    return Probe(weights, np.squeeze(model.intercept_) - scaling.mean @ weights)


def _file_name(fingerprint: str) -> str:
    return f"probes-{VERSION}-{fingerprint}.npz"


if __name__ == "__main__":
    fit_probes(anchors()).save(CONTENT / _file_name(text_encoder.fingerprint()))
