"""The kinds of feature group: counted terms, and measures that are scaled, learned or fixed.

A group works in two steps. `extract` reads one essay and depends on no other, so cross-validation
does it once. `fit` learns from training essays and returns plain arrays, which a model stores.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import owners_of
from essays.engine.folds import inner_splits
from essays.engine.terms import Bag, commonest, positions_in

if TYPE_CHECKING:
    from scipy.sparse import csr_array

State = dict[str, np.ndarray]
Block = Any  # One row an essay: a NumPy array or a SciPy sparse array.

_MAX_TERMS = 60_000
_CROSS_FITTING_FOLDS = 4
_ESSAYS_PER_BATCH = 256  # IBM model 1 holds every pair of words in adjacent sentences.
_MAX_DEVIATIONS = 4.0


class FeatureGroup(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def extract(self) -> Callable[[Analysis], Any]: ...

    def fit(
        self, extracts: Sequence[Any], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        """What the group learns, and the features of the training essays."""

    def transform(self, state: State, extracts: Sequence[Any]) -> Block:
        """The features of other essays."""


def _one_plus_log(counts: np.ndarray) -> np.ndarray:
    return 1 + np.log(counts)


@dataclass(frozen=True)
class Terms:
    """damp(count) · idf for each term in two or more essays, scaled to length `weight`."""

    name: str
    extract: Callable[[Analysis], Bag]
    weight: float
    damp: Callable[[np.ndarray], np.ndarray] = _one_plus_log

    def fit(
        self, extracts: Sequence[Bag], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        keys = np.concatenate([bag.keys for bag in extracts])
        terms, essay_counts = commonest(keys, at_least=2, limit=_MAX_TERMS)
        idf = 1 + np.log(len(extracts) / essay_counts)
        state = {"terms": terms, "idf": idf.astype(np.float32)}
        return state, self.transform(state, extracts)

    def transform(self, state: State, extracts: Sequence[Bag]) -> "csr_array":
        from scipy.sparse import csr_array

        columns = positions_in(state["terms"], np.concatenate([bag.keys for bag in extracts]))
        known = columns >= 0
        rows = owners_of([bag.keys for bag in extracts])[known]
        counts = np.concatenate([bag.counts for bag in extracts])[known]
        values = self.damp(counts) * state["idf"][columns[known]]
        values *= self.weight / np.sqrt(np.bincount(rows, values**2)[rows])
        starts = np.searchsorted(rows, np.arange(len(extracts) + 1))
        return csr_array(
            (values, columns[known].astype(np.int32), starts.astype(np.int32)),
            shape=(len(extracts), len(state["terms"])),
        )


@dataclass(frozen=True)
class Measures:
    """A few numbers, each scaled to standard deviation `weight`.

    NaN stands for a measure that an essay is too short to have, and counts as the training mean.
    """

    name: str
    extract: Callable[[Analysis], np.ndarray | Sequence[float]]
    weight: float

    def fit(
        self, extracts: Sequence[np.ndarray], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        state = _spread(np.array(extracts))
        return state, self.transform(state, extracts)

    def transform(self, state: State, extracts: Sequence[np.ndarray]) -> np.ndarray:
        return self.weight * _standardised(state, np.array(extracts))


@dataclass(frozen=True)
class LearnedMeasures:
    """Measures taken against a model of good writing, learned from the better half of the essays.

    Training essays are cross-fitted. One that had helped to build the model that measures it would
    stand out, and the ranker would learn a sign of good marks that no new essay can show.
    """

    name: str
    extract: Callable[[Analysis], Any]
    learn: Callable[[Sequence[Any]], State]
    measure: Callable[[State, Sequence[Any]], np.ndarray]  # One row an essay.
    weight: float

    def fit(
        self, extracts: Sequence[Any], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        measured: dict[int, np.ndarray] = {}
        for training, held_out in inner_splits(marks, authors, _CROSS_FITTING_FOLDS):
            learned = self.learn([extracts[row] for row in _well_marked(training, marks)])
            values = self._measured(learned, [extracts[row] for row in held_out])
            measured.update(zip(held_out, values, strict=True))
        values = np.array([measured[row] for row in range(len(extracts))])
        learned = self.learn([extracts[row] for row in _well_marked(np.arange(len(marks)), marks)])
        state = learned | _spread(values)
        return state, self.weight * _standardised(state, values)

    def transform(self, state: State, extracts: Sequence[Any]) -> np.ndarray:
        return self.weight * _standardised(state, self._measured(state, extracts))

    def _measured(self, learned: State, extracts: Sequence[Any]) -> np.ndarray:
        starts = range(0, len(extracts), _ESSAYS_PER_BATCH)
        batches = (extracts[start : start + _ESSAYS_PER_BATCH] for start in starts)
        return np.concatenate([self.measure(learned, batch) for batch in batches])


@dataclass(frozen=True)
class FixedMeasures:
    """Numbers that are on a known scale already, so that they serve from the first mark."""

    name: str
    extract: Callable[[Analysis], np.ndarray | Sequence[float]]
    weight: float
    prior: float = 0.0  # What the ranker multiplies each by until marks move it.

    def fit(
        self, extracts: Sequence[np.ndarray], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        return {}, self.transform({}, extracts)

    def transform(self, state: State, extracts: Sequence[np.ndarray]) -> np.ndarray:
        return self.weight * np.array(extracts, dtype=np.float32)


def side_by_side(blocks: Mapping[FeatureGroup, Block]) -> Block:
    from scipy.sparse import csr_array, hstack, issparse

    if any(map(issparse, blocks.values())):
        return hstack([csr_array(block) for block in blocks.values()], format="csr")
    return np.hstack(list(blocks.values()))


def prior_weights(blocks: Mapping[FeatureGroup, Block]) -> np.ndarray:
    priors = [g.prior / g.weight if isinstance(g, FixedMeasures) else 0.0 for g in blocks]
    return np.repeat(priors, [block.shape[1] for block in blocks.values()])


def extract_all(
    groups: Iterable[FeatureGroup], analyses: Sequence[Analysis]
) -> dict[FeatureGroup, list[Any]]:
    return {group: [essay.read(group.extract) for essay in analyses] for group in groups}


def _well_marked(rows: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return rows[marks[rows] >= np.median(marks[rows])]


def _spread(values: np.ndarray) -> State:
    counts = np.isfinite(values).sum(axis=0).clip(min=1)
    mean = np.nansum(values, axis=0) / counts
    deviation = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / counts)
    # A measure that never varied in training tells nothing: dividing by infinity silences it.
    return {"mean": mean, "deviation": np.where(deviation > 1e-9, deviation, np.inf)}


def _standardised(state: State, values: np.ndarray) -> np.ndarray:
    # Bounded, so that one freak measure cannot outvote the rest.
    deviations = (values - state["mean"]) / state["deviation"]
    return np.nan_to_num(deviations).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
