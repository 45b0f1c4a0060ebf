"""Trains an essay model from marked essays, scores with it, and stores it without pickle."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any, Self

import numpy as np

from essays.engine import analysis
from essays.engine.analysis import Analysis
from essays.engine.calibration import Calibration
from essays.engine.folds import number_authors
from essays.engine.groups import State, extract_all
from essays.engine.presets import DEFAULT_PRESET, GROUPS, groups_of
from essays.engine.scorer import Scorer

FORMAT_VERSION = 2
MIN_MARKS = 10

# Format 1 did not store the order of its groups.
_FORMAT_1_ORDER = (
    "word_ngrams",
    "pos_ngrams",
    "fine_pos_ngrams",
    "parse_rules",
    "relation_distances",
    "script_length",
    "error_rates",
    "slip_rates",
    "word_length",
    "isa",
)


class TooLittleData(ValueError):
    """The marks cannot support a model. The message is written for a teacher."""


@dataclass(frozen=True, eq=False)
class EssayModel:
    preset: str
    states: dict[str, State]  # What each feature group learned, in the order of the weights.
    scorer: Scorer

    def score(self, analyses: Sequence[Analysis]) -> np.ndarray:
        """An unrounded mark for each essay, strictly between the bounds of the scale."""
        if len(analyses) == 0:
            return np.zeros(0)
        # The preset may have gained groups since this model was trained.
        extracts = extract_all((GROUPS[name] for name in self.states), analyses)
        return self.scorer.score(
            group.transform(self.states[group.name], essays) for group, essays in extracts.items()
        )

    def to_stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Settings that JSON can hold, and arrays that `np.savez` can."""
        settings = {
            "format_version": FORMAT_VERSION,
            "preset": self.preset,
            "groups": {name: list(state) for name, state in self.states.items()},
            "order": list(self.states),  # Not every store of JSON keeps the order of keys.
            "calibration": asdict(self.scorer.calibration),
        }
        arrays = {
            f"{name}.{part}": array
            for name, state in self.states.items()
            for part, array in state.items()
        }
        return settings, arrays | {"weights": self.scorer.weights}

    @classmethod
    def from_stored(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """Raises ValueError for a model whose format or features this release does not know."""
        orders = {1: _FORMAT_1_ORDER, FORMAT_VERSION: settings.get("order")}
        order = orders.get(settings.get("format_version", 0))
        if not order or set(order) != set(settings["groups"]) or set(order) - set(GROUPS):
            raise ValueError("This essay model comes from another release. Train it again.")
        states = {
            name: {part: arrays[f"{name}.{part}"] for part in settings["groups"][name]}
            for name in order
        }
        scorer = Scorer(arrays["weights"], Calibration(**settings["calibration"]))
        return cls(settings["preset"], states, scorer)


def train(
    analyses: Sequence[Analysis],
    marks: Sequence[float],
    *,
    preset: str = DEFAULT_PRESET,
    bounds: tuple[float, float] | None = None,
    groups: Sequence[str] | None = None,
) -> EssayModel:
    """Fit a model. `bounds` are the ends of the scale, by default the lowest and highest mark.

    `groups` names each essay's writer, whose essays then stay together in the inner folds.
    """
    feature_groups = groups_of(preset)
    values = checked_marks(marks, len(analyses), bounds)
    authors = number_authors(groups, len(analyses))
    states, blocks = {}, []
    for group, extracts in extract_all(feature_groups, analyses).items():
        states[group.name], block = group.fit(extracts, values, authors)
        blocks.append(block)
    return EssayModel(preset, states, Scorer.fit(blocks, values, authors, scale(values, bounds)))


def checked_marks(
    marks: Sequence[float], essay_count: int, bounds: tuple[float, float] | None
) -> np.ndarray:
    """The marks as an array, if a model can be trained on them."""
    values = np.asarray(marks, dtype=float)
    if values.shape != (essay_count,):
        raise ValueError(f"There are {essay_count} essays but {values.size} marks.")
    if not np.isfinite(values).all():
        raise ValueError("Every mark must be a finite number.")
    if essay_count < MIN_MARKS:
        raise TooLittleData(
            f"Mark at least {MIN_MARKS} essays first. The number marked so far is {essay_count}."
        )
    if np.ptp(values) == 0:
        raise TooLittleData(
            "All the essays have the same mark, so nothing shows what makes one better. "
            "Mark some stronger or weaker essays."
        )
    low, high = scale(values, bounds)
    if not -np.inf < low <= values.min() <= values.max() <= high < np.inf:
        raise ValueError(f"Every mark must lie on the scale, from {low:g} to {high:g}.")
    return values


def scale(marks: np.ndarray, bounds: tuple[float, float] | None) -> tuple[float, float]:
    low, high = (marks.min(), marks.max()) if bounds is None else bounds
    return float(low), float(high)


def resource_versions() -> dict[str, str]:
    """What a model's features depend on, besides its training essays."""
    packages = {name: version(name) for name in ("spacy", "symspellpy", "wordfreq")}
    return {"analysis": analysis.VERSION} | packages
