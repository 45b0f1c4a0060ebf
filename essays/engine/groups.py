"""The three kinds of feature group: counted terms, measures, and measures that learn from text.

A group works in two steps. `extract` reads one essay and depends on no other, so cross-validation
does it once. `fit` learns from training essays and returns plain arrays, which a model stores.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.folds import inner_splits
from essays.engine.terms import Bag, commonest, positions_in

if TYPE_CHECKING:
    from scipy.sparse import csr_array

State = dict[str, np.ndarray]
Block = Any  # One row an essay: a NumPy array or a SciPy sparse array.

_MAX_TERMS = 60_000
_CROSS_FITTING_FOLDS = 4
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


@dataclass(frozen=True)
class Terms:
    """(1 + log count) · idf for each term in two or more essays, scaled to length `weight`."""

    name: str
    extract: Callable[[Analysis], Bag]
    weight: float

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
        rows = np.repeat(np.arange(len(extracts)), [len(bag.keys) for bag in extracts])[known]
        counts = np.concatenate([bag.counts for bag in extracts])[known]
        values = (1 + np.log(counts)) * state["idf"][columns[known]]
        values *= self.weight / np.sqrt(np.bincount(rows, values**2)[rows])
        starts = np.searchsorted(rows, np.arange(len(extracts) + 1))
        return csr_array(
            (values, columns[known].astype(np.int32), starts.astype(np.int32)),
            shape=(len(extracts), len(state["terms"])),
        )


@dataclass(frozen=True)
class Measures:
    """A few numbers, each scaled to standard deviation `weight`."""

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
    measure: Callable[[State, Any], np.ndarray]
    weight: float

    def fit(
        self, extracts: Sequence[Any], marks: np.ndarray, authors: np.ndarray
    ) -> tuple[State, Block]:
        measured: dict[int, np.ndarray] = {}
        for training, held_out in inner_splits(marks, authors, _CROSS_FITTING_FOLDS):
            learned = self.learn([extracts[row] for row in _well_marked(training, marks)])
            measured |= {row: self.measure(learned, extracts[row]) for row in held_out}
        values = np.array([measured[row] for row in range(len(extracts))])
        learned = self.learn([extracts[row] for row in _well_marked(np.arange(len(marks)), marks)])
        state = learned | _spread(values)
        return state, self.weight * _standardised(state, values)

    def transform(self, state: State, extracts: Sequence[Any]) -> np.ndarray:
        values = np.array([self.measure(state, extract) for extract in extracts])
        return self.weight * _standardised(state, values)


def _well_marked(rows: np.ndarray, marks: np.ndarray) -> np.ndarray:
    return rows[marks[rows] >= np.median(marks[rows])]


def _spread(values: np.ndarray) -> State:
    # A measure that never varied in training tells nothing: dividing by infinity silences it.
    deviation = values.std(axis=0)
    return {"mean": values.mean(axis=0), "deviation": np.where(deviation > 1e-9, deviation, np.inf)}


def _standardised(state: State, values: np.ndarray) -> np.ndarray:
    # Bounded, so that one freak measure cannot outvote the rest.
    deviations = (values - state["mean"]) / state["deviation"]
    return deviations.clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
