"""Maximises the regularised log-likelihood of learners' guesses (equation 8)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import numpy as np

from comprehension.engine.classmates import ClassHabits, Classmates
from comprehension.engine.features import features_in
from comprehension.engine.likelihood import log_likelihood
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.newton import (
    Derivatives,
    Objective,
    Penalty,
    maximise,
    totals,
)
from comprehension.engine.presets import Preset
from comprehension.engine.puzzle import ANONYMOUS, Example
from comprehension.engine.shortlists import Shortlists, draw_shortlists
from comprehension.engine.splits import later_hits
from comprehension.engine.vocabulary import OTHER, Vocabulary
from comprehension.engine.weights import Weights, baseline_from
from language.threads import map_in_threads

# The λ of the shared weights, and of learners' own until held-out guesses choose another.
REGULARISATION = 0.2
REGULARISATIONS = (0.05, 0.2, 0.8, 3.2, 12.8, 51.2)
# The same two for a preset with priors, whose learners each have more weights to overfit.
_WITH_PRIORS = (1.0, 3.2)
_FEWEST_GUESSES_TO_CHOOSE = 100
# In nats. Another λ that gains less than this on held-out guesses may just have been lucky.
_CLEAR_GAIN = 2.0
# Training ends when a step promises less than this, in nats a guess.
TOLERANCE = 5e-4
# Shortlists share this many cells between them, within the limits on each one's size.
_CELLS = 1_100_000
_SHORTLIST_SIZES = (16, 100)
# Each copy of a guess is thinned in its own way. With few guesses, one draw would be too noisy.
_SMALL_LOAD = 12_000
_MOST_COPIES = 4
_PILOT_LOAD = 3_000
_PILOT_SHORTLIST = 80
_USUAL_BOXES = 8
_LOAD_PER_GROUP = 1_000

Progress = Callable[[float], None]


def no_progress(fraction: float) -> None:
    """For callers that show none."""


@dataclass(frozen=True)
class Fit:
    model: ComprehensionModel
    # The mean curvature of one guess: how much each direction in weights changes behaviour.
    information: np.ndarray
    guesses: Counter[str]
    # The λ of learners' own weights.
    regularisation: float

    def has_seen(self, groups: Collection[str]) -> bool:
        """Did any feature of these groups tell candidates apart in the training data?"""
        spreads = zip(self.model.features, np.diag(self.information), strict=True)
        return any(spread != 0 for feature, spread in spreads if feature.group in groups)


def vocabulary_for(
    examples: Sequence[Example], preset: Preset, english: Sequence[str] = (), size: int = 0
) -> Vocabulary:
    """All references and normalised guesses (section 4.2), and frequent words.

    Only a preset with weights for the symbols can use more than the paper's number, up to `size`.
    """
    references = {word for example in examples for word in example.puzzle.references}
    guesses = {guess for example in examples for guess in example.guesses}
    if "symbols" in preset.groups:
        vocabulary = Vocabulary.build(references, english, rare=guesses | {OTHER})
        return vocabulary.widened(size) if size else vocabulary
    return Vocabulary.build(references | guesses, english)


class _Group(NamedTuple):
    row: int
    is_later: bool
    weight: float
    lists: Shortlists


class TrainingSet:
    """Examples made ready for any number of fits."""

    def __init__(
        self,
        examples: Sequence[Example],
        vocabulary: Vocabulary,
        preset: Preset,
        progress: Progress = no_progress,
    ) -> None:
        self.features, self._preset = features_in(preset.groups), preset
        self.classmates = Classmates(examples)
        self._examples, self._count = list(examples), _count_guesses(examples)
        self._copies = 1
        if "classmates" in preset.groups:
            self._copies = int(np.clip(_SMALL_LOAD / _load(examples), 1, _MOST_COPIES))
        self._size = int(np.clip(_CELLS / (self._copies * _load(examples)), *_SHORTLIST_SIZES))

        habits = ClassHabits.unknown()
        if "popularity" in preset.groups:
            habits = ClassHabits.of(examples, self.classmates, vocabulary)
        priors = Weights(np.array([feature.prior for feature in self.features], dtype=float))
        self._model = ComprehensionModel(self.features, vocabulary, habits, priors)
        self._model = replace(self._model, weights=self._pilot(examples))
        self._rows: dict[str, int] = {}
        self._groups = self._draw(examples, progress)

    def add(self, later: Sequence[Example]) -> None:
        """Later play, whose guesses are in the vocabulary. The class's habits stay as they were."""
        self._examples += later
        self._count += _count_guesses(later)
        self.classmates = Classmates(self._examples)
        self._groups += self._draw(later, no_progress)

    def fit(
        self,
        *,
        user_adapted: bool = True,
        without: Collection[str] = (),
        start: Fit | None = None,
        tolerance: float = TOLERANCE,
    ) -> Fit:
        """`without` names feature groups whose weights stay zero. `start` also gives its λ."""
        first = (start.model if start else self._model).weights
        nothing = np.zeros_like(first.shared)
        point = np.array([first.shared, *(first.personal.get(w, nothing) for w in self._rows)])
        if not user_adapted and first.newcomer is not None:
            point[0] = first.newcomer
        penalty = self._penalty(user_adapted, without)
        point[0, np.setdiff1d(range(len(self.features)), penalty.free)] = 0
        point[1:, np.setdiff1d(range(len(self.features)), penalty.personal)] = 0
        if start:
            regularisation = start.regularisation
        else:
            point, regularisation = self._choose_regularisation(point, penalty)
        (shared, *own), _, found = maximise(
            _objective(self._groups),
            point,
            penalty._replace(own=regularisation),
            tolerance * self._count,
        )
        assert found.curvature is not None
        personal = dict(zip(self._rows, own, strict=True)) if user_adapted else {}
        newcomer = None
        if personal and self._preset.uses_priors:
            newcomer = self.fit(
                user_adapted=False, without=without, start=start
            ).model.weights.shared
        model = replace(self._model, weights=Weights(shared, personal, newcomer, first.baseline))
        guesses = Counter(e.puzzle.learner for e in self._examples for _ in e.guesses)
        return Fit(model, found.curvature.sum(axis=0) / self._count, guesses, regularisation)

    def _choose_regularisation(
        self, point: np.ndarray, penalty: Penalty
    ) -> tuple[np.ndarray, float]:
        """Fit on each learner's earlier HITs, and take the λ that best predicts the later ones."""
        earlier, later = ([g for g in self._groups if g.is_later == is_] for is_ in (False, True))
        held_out = sum(group.weight * len(group.lists.guessed_cells) for group in later)
        if held_out < _FEWEST_GUESSES_TO_CHOOSE or not len(penalty.personal):
            return point, penalty.own

        def optimum(own: float, start: np.ndarray) -> tuple[float, float, np.ndarray]:
            tolerance = 2 * TOLERANCE * self._count
            _, at, _ = maximise(_objective(earlier), start, penalty._replace(own=own), tolerance)
            return _objective(later)(totals(at), False).value, own, at

        # From the usual λ, walk each way for as long as that helps.
        usual = optimum(penalty.own, point)
        place = REGULARISATIONS.index(penalty.own)
        for path in (REGULARISATIONS[place + 1 :], REGULARISATIONS[:place][::-1]):
            last = usual
            for own in path:
                if (tried := optimum(own, last[2]))[0] <= last[0]:
                    break
                last = tried
            if last[0] > usual[0] + _CLEAR_GAIN:
                return last[2], last[1]
        return usual[2], penalty.own

    def _penalty(self, user_adapted: bool, without: Collection[str] = ()) -> Penalty:
        # Recent form stands in for a learner's own weights. Beside them it adds only noise.
        silent = {*without, "form"} if user_adapted and self._rows else without
        free = [(n, f) for n, f in enumerate(self.features) if f.group not in silent]
        return Penalty(
            np.array(
                [feature.prior * self._preset.uses_priors for feature in self.features], dtype=float
            ),
            np.array(
                [feature.scale if self._preset.uses_priors else 1.0 for feature in self.features]
            ),
            *(_WITH_PRIORS if self._preset.uses_priors else (REGULARISATION, REGULARISATION)),
            np.array([number for number, _ in free]),
            np.array([n for n, feature in free if feature.personal and user_adapted], dtype=int),
        )

    def _pilot(self, examples: Sequence[Example]) -> Weights:
        """Rough shared weights from a sample, with no classmates: to draw good shortlists with."""
        share = min(_PILOT_LOAD / _load(examples), 1)
        sample = Random(0).sample(examples, max(round(share * len(examples)), 1))
        drawn = draw_shortlists(_in_groups(sample), self._model, _PILOT_SHORTLIST, no_progress)
        objective = _objective([_Group(0, False, 1, lists) for lists in drawn])
        point, tolerance = self._model.weights.shared[None], 4 * TOLERANCE * share * self._count
        [weights], _, _ = maximise(objective, point, self._penalty(False), tolerance)
        return Weights(weights, baseline=baseline_from(weights, self.features))

    def _draw(self, examples: Sequence[Example], progress: Progress) -> list[_Group]:
        later = {example.hit for example in later_hits(examples).test}
        alike: dict[tuple[int, bool], list[Example]] = defaultdict(list)
        for example in examples:
            learner, row = example.puzzle.learner, 0
            if learner != ANONYMOUS:
                row = self._rows.setdefault(learner, len(self._rows) + 1)
            if "classmates" in self._preset.groups:
                example = self.classmates.inform_own(example)
            alike[row, row > 0 and example.hit in later] += self._copies * [example]
        keyed = [(key, group) for key, own in alike.items() for group in _in_groups(own)]
        drawn = draw_shortlists([group for _, group in keyed], self._model, self._size, progress)
        return [
            _Group(*key, 1 / self._copies, lists)
            for (key, _), lists in zip(keyed, drawn, strict=True)
        ]


def _count_guesses(examples: Sequence[Example]) -> int:
    return sum(len(example.guesses) for example in examples)


def _load(examples: Sequence[Example]) -> float:
    """The guesses, where those of a long sentence count for more, since each pair has a factor."""
    sizes = np.array([len(example.guesses) for example in examples])
    return float((sizes * (sizes / _USUAL_BOXES).clip(min=1)).sum())


def _in_groups(examples: list[Example]) -> list[list[Example]]:
    count = min(int(_load(examples) // _LOAD_PER_GROUP) + 1, len(examples))
    return [examples[start::count] for start in range(count)]


def _objective(groups: Sequence[_Group]) -> Objective:
    def evaluate(weights: np.ndarray, with_curvature: bool) -> Derivatives:
        value, gradient = 0.0, np.zeros_like(weights)
        curvature = np.zeros((*weights.shape, weights.shape[1])) if with_curvature else None
        parts = map_in_threads(
            lambda group: log_likelihood(group.lists, weights[group.row], with_curvature), groups
        )
        for group, part in zip(groups, parts, strict=True):
            value += group.weight * part.value
            gradient[group.row] += group.weight * part.gradient
            if curvature is not None and part.curvature is not None:
                curvature[group.row] += group.weight * part.curvature
        return Derivatives(value, gradient, curvature)

    return evaluate
