"""The discourse-new model (Elsner & Charniak 2008): does a first mention look like one?

A noun phrase is new if no earlier one has its head. A logistic classifier learns to tell that from
the phrase's form alone, and a coherent text is one whose forms fit their labels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import means_by_essay, owners_of
from essays.engine.groups import State
from essays.engine.slides.mentions import NOUN_TAGS, Role, mentions
from language.threads import one_thread

_DETERMINERS = {"the": "definite", "a": "indefinite", "an": "indefinite"} | dict.fromkeys(
    ("this", "that", "these", "those"), "demonstrative"
)
_DEPENDANTS = ("det", "poss", "amod", "compound", "nummod", "prep", "relcl", "acl", "appos", "conj")
CUES = (
    "any phrase",
    *NOUN_TAGS,
    *(role.name for role in Role),
    *dict.fromkeys(_DETERMINERS.values()),
    *_DEPENDANTS,
)
_BITS = {cue: 1 << place for place, cue in enumerate(CUES)}
_ROLE_BITS = [_BITS[role.name] for role in Role]
_NEWTON_STEPS = 6


class Phrases(NamedTuple):
    forms: np.ndarray  # A bit for each of `CUES`.
    is_new: np.ndarray


def phrases(analysis: Analysis) -> Phrases:
    forms, is_new, seen = {}, [], set()
    for token, _, role, person in analysis.read(mentions):
        if person is None:
            forms[token] = _BITS["any phrase"] | _BITS[analysis.tags[token]] | _ROLE_BITS[role]
            is_new.append(analysis.lemmas[token] not in seen)
            seen.add(analysis.lemmas[token])
    for head, label, word in zip(analysis.heads, analysis.labels, analysis.tokens, strict=True):
        if head in forms and label in _DEPENDANTS:
            forms[head] |= _BITS[_DETERMINERS.get(word.lower(), label) if label == "det" else label]
    return Phrases(np.array(list(forms.values()), dtype=np.int32), np.array(is_new, dtype=bool))


def learn(essays: Sequence[Phrases]) -> State:
    """The weights that minimise ½‖w‖² − Σ log P(label | phrase)."""
    from scipy.special import expit

    cues, rows, is_new = _distinct_forms(essays)
    totals, new = np.bincount(rows), np.bincount(rows, is_new)
    weights = np.zeros(len(CUES))
    with one_thread():
        for _ in range(_NEWTON_STEPS):
            chances = expit(cues @ weights)
            gradient = weights + cues.T @ (totals * chances - new)
            hessian = np.eye(len(CUES)) + (cues.T * totals * chances * (1 - chances)) @ cues
            weights -= np.linalg.solve(hessian, gradient)
    return {"cue_weights": weights}


def measure(model: State, essays: Sequence[Phrases]) -> np.ndarray:
    """The mean of log P(label | phrase)."""
    cues, rows, is_new = _distinct_forms(essays)
    # A matrix product would round an essay differently in different batches.
    log_odds = (cues * model["cue_weights"]).sum(axis=1)[rows]
    logs = -np.logaddexp(0, np.where(is_new, -log_odds, log_odds))
    owners = owners_of([essay.forms for essay in essays])
    return means_by_essay([logs], owners, len(essays))


def _distinct_forms(essays: Sequence[Phrases]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cues of the few different forms, and each phrase's row in them and label."""
    forms, is_new = map(np.concatenate, zip(*essays, strict=True))
    distinct, rows = np.unique(forms, return_inverse=True)
    return (distinct[:, None] >> np.arange(len(CUES)) & 1).astype(float), rows, is_new
