"""A random shortlist of candidates for each guess, so that training's cost ignores the vocabulary.

Each candidate joins with a known chance π, which is 1 for the likely ones, and the learner's guess
always joins. Adding -log π to a score then gives the exact likelihood of the guesses given the
shortlists (McFadden 1978). If the model is right, its maximum finds the true weights.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from comprehension.engine.batch import Batch, ForeignWord, slots_per_batch
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.propagation import Graph
from comprehension.engine.puzzle import Example
from comprehension.engine.scoring import LocalFeatures, pair_columns, softmax
from comprehension.engine.vocabulary import OTHER
from language.threads import map_in_threads

# Flattens the model that draws the lists, because each learner departs from it.
_TEMPERING = 0.8
_SPARE_DRAWS = 100_000


class Shortlists(NamedTuple):
    """For some whole puzzles. A cell is one candidate at one slot."""

    graph: Graph
    # Cells by features. PMI counts the other slots as visible, at the learner's guesses.
    features: np.ndarray
    # The part of PMI and PMI₁ that those other slots contribute.
    from_other_slots: np.ndarray
    pair_columns: list[int]
    offsets: np.ndarray
    guessed_cells: np.ndarray


class _Drawn(NamedTuple):
    words: np.ndarray
    offsets: np.ndarray
    features: np.ndarray
    guess: int


def draw_shortlists(
    groups: Sequence[Sequence[Example]],
    model: ComprehensionModel,
    size: int,
    progress: Callable[[float], None],
) -> list[Shortlists]:
    """One for each group. A slot gets about `size` candidates, by the model's shared weights."""
    examples = [example for group in groups for example in group]
    places = [(e.puzzle, number) for e in examples for number in range(len(e.guesses))]
    guesses = np.array([model.vocabulary.ids[guess] for e in examples for guess in e.guesses])
    # Slots with the same foreign word share most of the work.
    order = sorted(
        range(len(places)), key=lambda n: ForeignWord.at(places[n][0].slots[places[n][1]])
    )
    step = slots_per_batch(model.vocabulary)
    uniform = np.random.default_rng(0).random(len(model.vocabulary) + _SPARE_DRAWS, np.float32)

    def draw(start: int) -> list[_Drawn]:
        chosen, random = order[start : start + step], np.random.default_rng(start)
        batch = Batch([places[n] for n in chosen], model.vocabulary, model.habits, random)
        # A random stretch of one long row is as good as new numbers, and costs nothing.
        stretches = np.lib.stride_tricks.sliding_window_view(uniform, len(model.vocabulary))
        draws = stretches[random.integers(_SPARE_DRAWS, size=len(chosen))]
        return _draw(batch, model, guesses[chosen], draws, size)

    drawn: dict[int, _Drawn] = {}
    starts = range(0, len(order), step)
    for start, found in zip(starts, map_in_threads(draw, starts), strict=True):
        drawn.update(zip(order[start : start + step], found, strict=True))
        progress(start / len(order))

    ends = np.cumsum([0, *(sum(len(e.guesses) for e in group) for group in groups)])
    return list(
        map_in_threads(
            lambda n: _join(groups[n], [drawn.pop(s) for s in range(*ends[n : n + 2])], model),
            range(len(groups)),
        )
    )


def _draw(
    batch: Batch, model: ComprehensionModel, guesses: np.ndarray, draws: np.ndarray, size: int
) -> list[_Drawn]:
    local = LocalFeatures(batch, model.features, model.weights.baseline)
    rows = np.arange(len(guesses))
    # A rare word that only this guess brought into the vocabulary could not have been predicted.
    if not (could := local.is_candidate[rows, guesses]).all():
        guesses = np.where(could, guesses, model.vocabulary.ids[OTHER])

    chances = softmax(local.scores(_TEMPERING * model.weights.shared))
    # No chance can be above one. What the likeliest cannot use goes to the others.
    np.minimum(chances, 1 / size, out=chances)
    chances *= size / chances.sum(axis=1, keepdims=True)
    joins = draws < chances
    joins[rows, guesses] = True
    slots, words = np.divmod(np.flatnonzero(joins), joins.shape[1])
    offsets = -np.log(chances[slots, words].clip(1e-20, 1))
    features = local.at(slots, words)
    starts = np.searchsorted(slots, np.arange(len(rows) + 1)).tolist()
    return [
        _Drawn(words[begin:end], offsets[begin:end], features[begin:end], guess)
        for begin, end, guess in zip(starts, starts[1:], guesses.tolist(), strict=False)
    ]


def _join(
    examples: Sequence[Example], drawn: list[_Drawn], model: ComprehensionModel
) -> Shortlists:
    words, offsets, features, guesses = zip(*drawn, strict=True)
    sizes = list(map(len, words))
    graph = Graph.of(
        np.cumsum([0, *sizes]),
        np.concatenate(words),
        np.repeat(np.arange(len(examples)), [len(example.guesses) for example in examples]),
        np.array([slot.position for example in examples for slot in example.puzzle.slots]),
        model.vocabulary.pairs,
    )
    is_guess = graph.words == np.repeat(guesses, sizes)
    sides, from_others = graph.link_sides, np.zeros(2 * len(is_guess))
    for own, other in [(graph.first_cells, graph.second_cells)[::way] for way in (1, -1)]:
        from_others += np.bincount(2 * own + sides, graph.pmi * is_guess[other], len(from_others))
    table, columns = np.concatenate(features), pair_columns(model.features)
    by_cell = from_others.reshape(-1, 2).astype(np.float32)
    table[:, columns] += by_cell
    return Shortlists(
        graph, table, by_cell, columns, np.concatenate(offsets), np.flatnonzero(is_guess)
    )
