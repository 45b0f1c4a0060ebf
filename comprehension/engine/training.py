"""Maximises the regularised log-likelihood of learners' guesses (equation 8).

Newton's method on the pseudo-likelihood gets close at a small cost. A few steps on the paper's own
objective, by belief propagation, finish the job.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from comprehension.engine.batch import Batch, group_into_batches
from comprehension.engine.features import Feature
from comprehension.engine.likelihood import log_likelihood, pseudo_likelihood
from comprehension.engine.newton import Derivatives, Newton, Objective
from comprehension.engine.parallel import map_in_threads
from comprehension.engine.puzzle import ANONYMOUS, Example
from comprehension.engine.vocabulary import Vocabulary
from comprehension.engine.weights import Weights

REGULARISATION = 0.2
# A learner's weights have settled when a step promises less than this, in nats a guess.
TOLERANCE = 2e-3
_FIRST_LOOK = 300

Likelihood = Callable[[Batch, np.ndarray, np.ndarray], Derivatives]
Progress = Callable[[float], None]


def no_progress(fraction: float) -> None:
    """For callers that show none."""


@dataclass(frozen=True)
class Fit:
    weights: Weights
    # The mean curvature of one guess: how much each direction in weights changes behaviour.
    information: np.ndarray


def fit(
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    features: Sequence[Feature],
    *,
    user_adapted: bool = True,
    regularisation: float = REGULARISATION,
    tolerance: float = TOLERANCE,
    start: Weights | None = None,
    progress: Progress = no_progress,
) -> Fit:
    """`start` should come from a fit to nearly the same examples."""
    learners = sorted({e.puzzle.learner for e in examples if user_adapted} - {ANONYMOUS})
    guesses = _Guesses(examples, vocabulary, features, learners)
    first = start or _first_look(examples, vocabulary, features, regularisation)
    rows = np.array([first.shared, *map(first.of, learners)])
    # The shared row has no guesses of its own unless some are anonymous. It just follows.
    newton = Newton(
        rows, regularisation, tolerance * np.where(guesses.counts, guesses.counts, np.inf)
    )

    rough = guesses.objective(pseudo_likelihood, lambda done: progress(0.25 * done))
    # With one guess a submission, the two objectives are the same.
    is_joint = any(len(example.guesses) > 1 for example in examples)
    if start and is_joint:
        newton.take_curvature(rough)
    else:
        newton.maximise(rough)
    information = newton.curvatures.sum(axis=0) / guesses.counts.sum()
    if is_joint:
        exact = guesses.objective(log_likelihood, lambda done: progress(0.25 + 0.75 * done))
        newton.maximise(exact, standard_errors=2)
    progress(1)
    shared, *totals = newton.weights
    personal = {learner: total - shared for learner, total in zip(learners, totals, strict=True)}
    return Fit(Weights(shared, personal), information)


def _first_look(
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    features: Sequence[Feature],
    regularisation: float,
) -> Weights:
    """Shared weights from a sample, so that the long steps from zero are cheap."""
    sample = _Guesses(examples[:: max(len(examples) // _FIRST_LOOK, 1)], vocabulary, features, [])
    newton = Newton(np.zeros((1, len(features))), regularisation, sample.counts * TOLERANCE)
    newton.maximise(sample.objective(pseudo_likelihood, no_progress))
    return Weights(newton.weights[0])


class _Guesses:
    """Examples in batches, by row of weights. Row 0 takes everyone who is not in `learners`."""

    def __init__(
        self,
        examples: Sequence[Example],
        vocabulary: Vocabulary,
        features: Sequence[Feature],
        learners: Sequence[str],
    ) -> None:
        rows = {learner: row for row, learner in enumerate(learners, start=1)}
        puzzles = [example.puzzle for example in examples]
        self.batches: list[list[tuple[Batch, np.ndarray]]] = [[] for _ in range(len(rows) + 1)]
        for group in group_into_batches(puzzles, lambda puzzle: rows.get(puzzle.learner, 0)):
            batch = Batch([puzzles[index] for index in group], vocabulary, features)
            ids = [vocabulary.ids[guess] for index in group for guess in examples[index].guesses]
            self.batches[rows.get(batch.puzzles[0].learner, 0)].append((batch, np.array(ids)))
        self.counts = np.array([sum(len(ids) for _, ids in row) for row in self.batches])

    def objective(self, likelihood: Likelihood, progress: Progress) -> Objective:
        passes = count()

        def evaluate(weights: np.ndarray, rows: np.ndarray) -> Iterator[tuple[int, Derivatives]]:
            work = [(*batch, weights[row]) for row in rows for batch in self.batches[row]]
            parts = map_in_threads(lambda arguments: likelihood(*arguments), work)
            # The number of passes is not known ahead, so each takes half of the bar that is left.
            left = 0.5 ** next(passes)
            for done, row in enumerate(rows, start=1):
                yield row, _sum([next(parts) for _ in self.batches[row]], weights.shape[1])
                progress(1 - left + left / 2 * done / len(rows))

        return evaluate


def _sum(parts: Sequence[Derivatives], width: int) -> Derivatives:
    curvatures = [part.curvature for part in parts if part.curvature is not None]
    return Derivatives(
        sum(part.value for part in parts),
        sum((part.gradient for part in parts), np.zeros(width)),
        np.sum(curvatures, axis=0) if curvatures else None,
    )
