"""What is kept of the encoder's reading of an essay: a few kilobytes of its megabyte."""

from typing import NamedTuple

import numpy as np

from essays.engine.parsing import Parse
from essays.engine.probing import sentence_order
from essays.engine.probing.insertions import insertion_cues
from essays.engine.probing.probes import Probes
from essays.engine.probing.states import states_of

PRECISION = np.float16
_MAX_DEVIATIONS = 6


class Encoding(NamedTuple):
    style: np.ndarray  # The mean state, in standard deviations from the mean anchor essay.
    level: np.ndarray  # From 1 for A1 to 6 for C2.
    mistakes: np.ndarray  # For each token, the chance of each `Mistake`.
    # The mean chance that a token was scrambled, and that it was swapped.
    scrambled: np.ndarray
    swapped: np.ndarray
    # For each written sentence, the log odds that it was shuffled, is a stray, or is padding.
    jolts: np.ndarray
    strays: np.ndarray
    insertions: np.ndarray
    order: np.ndarray  # Three signs that the sentences are in order, each 0 for a random one.


def encoding_of(parse: Parse, probes: Probes) -> Encoding:
    from scipy.special import expit, softmax

    states = states_of(parse)
    wrong = expit(probes.mistake(states.tokens))
    parts = Encoding(
        style=probes.essays(states.mean).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS),
        level=probes.level(states.mean),
        mistakes=wrong[:, None] * softmax(probes.kind_of_mistake(states.tokens), axis=1),
        scrambled=expit(probes.scrambled(states.tokens)).sum() / max(len(wrong), 1),
        swapped=expit(probes.swapped(states.tokens)).sum() / max(len(wrong), 1),
        jolts=probes.jolt(sentence_order.join_cues(states)),
        strays=probes.stray(sentence_order.stray_cues(parse, states)),
        insertions=probes.insertion(insertion_cues(parse, states, wrong)),
        order=np.array(
            [
                sentence_order.placement(probes.place(sentence_order.place_cues(states))),
                sentence_order.closeness(probes.tokens(states.sentences)),
                sentence_order.closeness(parse.read(sentence_order.topics)),
            ]
        ),
    )
    # Rounded now, so that a fresh analysis scores exactly as a stored one does.
    return Encoding(*(np.asarray(part, dtype=PRECISION) for part in parts))
