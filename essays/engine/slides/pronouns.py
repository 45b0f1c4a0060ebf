"""An unsupervised model of what pronouns refer to, after Charniak & Elsner (2009).

A third-person pronoun picks an antecedent from the mentions before it, back to the sentence before
last, or picks none. The antecedent then generates the pronoun's number and gender:

    P(pronoun, a) = salience(position of a) / Σ_b salience(position of b) · P(person | a)
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import means_by_essay, owners_of
from essays.engine.groups import State
from essays.engine.slides.mentions import NOUN_TAGS, Mention, Person, Role, mentions
from essays.engine.terms import commonest, keys_of, rows_in

ITERATIONS = 5
NO_ANTECEDENT = -1
# A word's own pronouns count for as much as its kind's once it has had this many.
PRIOR_PRONOUNS = 5.0

_SENTENCES_BACK = 2
_MAX_CANDIDATES = 30  # Or an essay with no full stops would take quadratic time.
_MAX_WORDS = 2000
_THIRD_PERSONS = Person.THEY + 1
# Sentences between them, the antecedent's role, the pronoun's role. The last distance is for none.
_POSITIONS = (_SENTENCES_BACK + 2, len(Role), len(Role))
# The kinds of antecedent are each person of pronoun, each noun tag, and none.
_NONE = len(Person) + len(NOUN_TAGS)


class Candidates(NamedTuple):
    """One entry for each pronoun and each antecedent that it may have, a pronoun's together."""

    antecedents: np.ndarray  # Tokens. Each pronoun's entries start with `NO_ANTECEDENT`.
    persons: np.ndarray  # The pronoun's.
    positions: np.ndarray
    kinds: np.ndarray
    keys: np.ndarray  # Of the antecedent's word.


def candidates(analysis: Analysis) -> Candidates:
    found = analysis.read(mentions)
    # The last row, which `NO_ANTECEDENT` selects, stands for none.
    rows = [(m.token, m.sentence, m.role, _kind(m, analysis)) for m in found]
    tokens, sentences, roles, kinds = np.array([*rows, (NO_ANTECEDENT, 0, 0, _NONE)]).T
    keys = keys_of([*(analysis.tokens[mention.token].lower() for mention in found), ""])

    anaphors = np.flatnonzero(kinds < _THIRD_PERSONS)[:, None]
    earliest = np.searchsorted(sentences[:-1], sentences[anaphors] - _SENTENCES_BACK)
    choices = anaphors + np.arange(-_MAX_CANDIDATES - 1, 0)
    allowed = choices >= earliest
    choices[:, 0], allowed[:, 0] = NO_ANTECEDENT, True
    pronoun, other = np.broadcast_to(anaphors, choices.shape)[allowed], choices[allowed]
    distances = np.where(
        other == NO_ANTECEDENT, _SENTENCES_BACK + 1, sentences[pronoun] - sentences[other]
    )
    positions = np.ravel_multi_index((distances, roles[other], roles[pronoun]), _POSITIONS)
    return Candidates(tokens[other], kinds[pronoun], positions, kinds[other], keys[other])


def learn(essays: Sequence[Candidates]) -> State:
    """Expectation maximisation. No pronoun comes with its antecedent marked."""
    entries = _joined(essays)
    words = commonest(entries.keys, at_least=2, limit=_MAX_WORDS).keys
    index, agreement = _Index.of(entries, words), _agreement()
    model = {
        "words": words,
        "salience": np.ones(np.prod(_POSITIONS)),
        "by_kind": agreement,
        "by_word": np.zeros((len(words) + 1, _THIRD_PERSONS)),
    }
    for _ in range(ITERATIONS):
        choices = _choices(model, index)
        posteriors = index.shares(choices * _emissions(model, index))
        # Rivals differ from pronoun to pronoun, so salience has no closed form. Scaling it by
        # chosen over expected is a minorise-maximise step.
        salience = model["salience"]
        chosen = _tally(index.positions, posteriors, salience)
        expected = _tally(index.positions, choices, salience)
        model["salience"] = (chosen + 1) / (expected / salience + 1)
        by_kind = _tally(index.kind_cells, posteriors, agreement) + PRIOR_PRONOUNS * agreement
        model["by_kind"] = by_kind / by_kind.sum(axis=1, keepdims=True)
        model["by_word"] = _tally(index.word_cells, posteriors, model["by_word"])
        model["by_word"][-1] = 0  # Unknown words have nothing in common but their kind.
    return model


def joint_probabilities(model: State, entries: Candidates) -> np.ndarray:
    """P(pronoun, antecedent) for each entry."""
    index = _Index.of(entries, model["words"])
    return _choices(model, index) * _emissions(model, index)


def measure(model: State, essays: Sequence[Candidates]) -> np.ndarray:
    """A pronoun's mean log probability: with its likeliest antecedent, and over all of them."""
    entries = _joined(essays)
    joint = joint_probabilities(model, entries)
    starts = np.flatnonzero(entries.antecedents == NO_ANTECEDENT)
    owners = owners_of([essay.keys for essay in essays])[starts]
    logs = [np.log(combine.reduceat(joint, starts)) for combine in (np.maximum, np.add)]
    return means_by_essay(logs, owners, len(essays))


class _Index(NamedTuple):
    """Where each pronoun's entries start, and each entry's place in the flattened tables."""

    starts: np.ndarray
    positions: np.ndarray
    kind_cells: np.ndarray
    word_cells: np.ndarray

    @classmethod
    def of(cls, entries: Candidates, words: np.ndarray) -> Self:
        return cls(
            np.flatnonzero(entries.antecedents == NO_ANTECEDENT),
            entries.positions,
            entries.kinds * _THIRD_PERSONS + entries.persons,
            rows_in(words, entries.keys) * _THIRD_PERSONS + entries.persons,
        )

    def shares(self, values: np.ndarray) -> np.ndarray:
        """Each value over the sum of its pronoun's."""
        sizes = np.diff(self.starts, append=len(values))
        return values / np.repeat(np.add.reduceat(values, self.starts), sizes)


def _choices(model: State, index: _Index) -> np.ndarray:
    """P(antecedent)."""
    return index.shares(model["salience"].take(index.positions))


def _emissions(model: State, index: _Index) -> np.ndarray:
    """P(person | antecedent): the counts of its word, smoothed by the shares of its kind."""
    counts = model["by_word"]
    totals = np.repeat(counts.sum(axis=1) + PRIOR_PRONOUNS, _THIRD_PERSONS)
    prior = (PRIOR_PRONOUNS * model["by_kind"]).take(index.kind_cells)
    return (counts.take(index.word_cells) + prior) / totals.take(index.word_cells)


def _agreement() -> np.ndarray:
    """Where EM starts: a pronoun tends to repeat itself, and a noun to keep its number."""
    leanings = np.ones((_NONE + 1, _THIRD_PERSONS))
    np.fill_diagonal(leanings[:_THIRD_PERSONS], 10)
    for kind, tag in enumerate(NOUN_TAGS, len(Person)):
        leanings[kind, Person.THEY] = 10 if tag.endswith("S") else 0.3
    return leanings / leanings.sum(axis=1, keepdims=True)


def _kind(mention: Mention, analysis: Analysis) -> int:
    if mention.person is None:
        return len(Person) + NOUN_TAGS.index(analysis.tags[mention.token])
    return mention.person


def _joined(essays: Sequence[Candidates]) -> Candidates:
    return Candidates(*map(np.concatenate, zip(*essays, strict=True)))


def _tally(cells: np.ndarray, weights: np.ndarray, like: np.ndarray) -> np.ndarray:
    return np.bincount(cells, weights, like.size).reshape(like.shape)
