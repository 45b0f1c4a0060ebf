"""An unsupervised model of what pronouns refer to, after Charniak & Elsner (2009).

A third-person pronoun picks an antecedent from the mentions before it, back to the sentence before
last, or picks none. The antecedent then generates the pronoun's number and gender:

    P(pronoun, a) = salience(position of a) / Σ_b salience(position of b) · P(person | a)
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import means_by_essay, owners_of
from essays.engine.groups import State
from essays.engine.mentions import NOUN_TAGS, Mention, Person, Role, mentions
from essays.engine.terms import commonest, keys_of, positions_in

ITERATIONS = 10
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
    found = mentions(analysis)
    sentences = [mention.sentence for mention in found]
    entries = []
    for index, (_, sentence, role, person) in enumerate(found):
        if person is None or person >= _THIRD_PERSONS:
            continue
        entries.append((NO_ANTECEDENT, person, _SENTENCES_BACK + 1, 0, role, _NONE))
        first = max(bisect_left(sentences, sentence - _SENTENCES_BACK), index - _MAX_CANDIDATES)
        entries += [
            (
                other.token,
                person,
                sentence - other.sentence,
                other.role,
                role,
                _kind(other, analysis),
            )
            for other in found[first:index]
        ]
    antecedents, persons, *position, kinds = np.array(entries, dtype=int).reshape(-1, 6).T
    words = (*analysis.tokens, "")
    keys = keys_of(words[token].lower() for token in antecedents.tolist())
    return Candidates(antecedents, persons, np.ravel_multi_index(position, _POSITIONS), kinds, keys)


def learn(essays: Sequence[Candidates]) -> State:
    """Expectation maximisation. No pronoun comes with its antecedent marked."""
    entries = _joined(essays)
    words = commonest(entries.keys, at_least=2, limit=_MAX_WORDS).keys
    rows, pronouns = _word_rows(words, entries), _pronoun_numbers(entries)
    agreement = _agreement()
    model = {
        "words": words,
        "salience": np.ones(np.prod(_POSITIONS)),
        "by_kind": agreement,
        "by_word": np.zeros((len(words) + 1, _THIRD_PERSONS)),
    }
    for _ in range(ITERATIONS):
        choices, emissions = _factors(model, entries, rows, pronouns)
        posteriors = _shares(choices * emissions, pronouns)
        # Rivals differ from pronoun to pronoun, so salience has no closed form. Scaling it by
        # chosen over expected is a minorise-maximise step (Hunter 2004).
        salience = model["salience"]
        chosen = np.bincount(entries.positions, posteriors, len(salience))
        expected = np.bincount(entries.positions, choices, len(salience))
        model["salience"] = (chosen + 1) / (expected / salience + 1)
        by_kind = _tally(entries.kinds, len(agreement), entries, posteriors)
        by_kind = by_kind + PRIOR_PRONOUNS * agreement
        model["by_kind"] = by_kind / by_kind.sum(axis=1, keepdims=True)
        model["by_word"] = _tally(rows, len(words) + 1, entries, posteriors)
        model["by_word"][-1] = 0  # Unknown words have nothing in common but their kind.
    return model


def joint_probabilities(model: State, entries: Candidates) -> np.ndarray:
    """P(pronoun, antecedent) for each entry."""
    rows, pronouns = _word_rows(model["words"], entries), _pronoun_numbers(entries)
    choices, emissions = _factors(model, entries, rows, pronouns)
    return choices * emissions


def measure(model: State, essays: Sequence[Candidates]) -> np.ndarray:
    """A pronoun's mean log probability: with its likeliest antecedent, and over all of them."""
    entries = _joined(essays)
    joint = joint_probabilities(model, entries)
    starts = np.flatnonzero(entries.antecedents == NO_ANTECEDENT)
    owners = owners_of([essay.keys for essay in essays])[starts]
    logs = [np.log(combine.reduceat(joint, starts)) for combine in (np.maximum, np.add)]
    return means_by_essay(logs, owners, len(essays))


def _factors(
    model: State, entries: Candidates, rows: np.ndarray, pronouns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """P(antecedent), and P(person | antecedent): its word's counts smoothed by its kind's."""
    choices = _shares(model["salience"][entries.positions], pronouns)
    prior = PRIOR_PRONOUNS * model["by_kind"][entries.kinds, entries.persons]
    seen = model["by_word"][rows, entries.persons]
    return choices, (seen + prior) / (model["by_word"].sum(axis=1)[rows] + PRIOR_PRONOUNS)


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


def _pronoun_numbers(entries: Candidates) -> np.ndarray:
    return np.cumsum(entries.antecedents == NO_ANTECEDENT) - 1


def _word_rows(words: np.ndarray, entries: Candidates) -> np.ndarray:
    return positions_in(words, entries.keys) % (len(words) + 1)


def _shares(values: np.ndarray, pronouns: np.ndarray) -> np.ndarray:
    return values / np.bincount(pronouns, values)[pronouns]


def _tally(rows: np.ndarray, height: int, entries: Candidates, weights: np.ndarray) -> np.ndarray:
    cells = rows * _THIRD_PERSONS + entries.persons
    return np.bincount(cells, weights, height * _THIRD_PERSONS).reshape(height, _THIRD_PERSONS)
