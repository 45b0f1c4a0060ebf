"""Trains an essay model from marked essays, scores with it, and stores it without pickle."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any, Self

import numpy as np

from essays.engine import analysis
from essays.engine.analysis import Analysis
from essays.engine.calibration import Calibration
from essays.engine.folds import number_authors
from essays.engine.groups import State, extract_all
from essays.engine.presets import DEFAULT_PRESET, FULL, GROUPS, groups_of
from essays.engine.scorer import Scorer
from essays.engine.targets import OVERALL, Bounds, checked_targets, overall_marks, scale

FORMAT_VERSION = 3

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


@dataclass(frozen=True, eq=False)
class EssayModel:
    preset: str
    states: dict[str, State]  # What each feature group learned, in the order of the weights.
    scorers: dict[str, Scorer]  # For OVERALL, and for each criterion.

    def scores(self, analyses: Sequence[Analysis]) -> dict[str, np.ndarray]:
        """Unrounded marks, strictly between the bounds of the scale."""
        if len(analyses) == 0:
            return {name: np.zeros(0) for name in self.scorers}
        # The preset may have gained groups since this model was trained.
        extracts = extract_all((GROUPS[name] for name in self.states), analyses)
        blocks = {g: g.transform(self.states[g.name], essays) for g, essays in extracts.items()}
        return {name: scorer.score(blocks) for name, scorer in self.scorers.items()}

    def score(self, analyses: Sequence[Analysis]) -> np.ndarray:
        return self.scores(analyses)[OVERALL]

    def to_stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Settings that JSON can hold, and arrays that `np.savez` can."""
        settings = {
            "format_version": FORMAT_VERSION,
            "preset": self.preset,
            "encoding": _encoding_needed(self.states),
            "groups": {name: list(state) for name, state in self.states.items()},
            # Lists, because not every store of JSON keeps the order of keys.
            "order": list(self.states),
            "calibrations": [[name, asdict(s.calibration)] for name, s in self.scorers.items()],
        }
        arrays = {
            f"{name}.{part}": array
            for name, state in self.states.items()
            for part, array in state.items()
        }
        return settings, arrays | {"weights": np.array([s.weights for s in self.scorers.values()])}

    @classmethod
    def from_stored(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """Raises ValueError for a model whose format or features this release does not know."""
        settings = _upgraded(settings)
        order = settings.get("order", [])
        known = set(order) == set(settings["groups"]) <= set(GROUPS)
        if settings["format_version"] != FORMAT_VERSION or not known:
            raise ValueError("This essay model comes from another release. Train it again.")
        if settings["encoding"] != _encoding_needed(order):
            raise ValueError(
                f"This essay model learned from another encoder, {settings['encoding']}. "
                "Train it again."
            )
        states = {
            name: {part: arrays[f"{name}.{part}"] for part in settings["groups"][name]}
            for name in order
        }
        stored = zip(settings["calibrations"], np.atleast_2d(arrays["weights"]), strict=True)
        scorers = {name: Scorer(weights, Calibration(**line)) for (name, line), weights in stored}
        return cls(settings["preset"], states, scorers)


def _upgraded(settings: dict[str, Any]) -> dict[str, Any]:
    if settings["format_version"] == 1:
        settings = settings | {"format_version": 2, "order": _FORMAT_1_ORDER}
    if settings["format_version"] == 2:
        calibrations = [[OVERALL, settings["calibration"]]]
        settings = settings | {"format_version": 3, "calibrations": calibrations, "encoding": None}
    return settings


def _encoding_needed(groups: Iterable[str]) -> str | None:
    return analysis.encoding_version() if any(GROUPS[name] in FULL for name in groups) else None


def train(
    analyses: Sequence[Analysis],
    marks: Sequence[float],
    *,
    criteria: Mapping[str, Sequence[float]] | None = None,
    preset: str = DEFAULT_PRESET,
    bounds: Bounds | None = None,
    groups: Sequence[str] | None = None,
) -> EssayModel:
    """Fit a model. `bounds` are the ends of the scale, by default the lowest and highest mark.

    `groups` names each essay's writer, whose essays then stay together in the inner folds.
    """
    feature_groups = groups_of(preset)
    targets = checked_targets(marks, criteria, len(analyses), bounds)
    authors = number_authors(groups, len(analyses))
    states, blocks = {}, {}
    for group, extracts in extract_all(feature_groups, analyses).items():
        states[group.name], blocks[group] = group.fit(extracts, overall_marks(targets), authors)
    scorers = {
        name: Scorer.fit(blocks, values, authors, scale(values, bounds))
        for name, values in targets.items()
    }
    return EssayModel(preset, states, scorers)


def resource_versions() -> dict[str, str]:
    """What a model's features depend on, besides its training essays."""
    packages = {name: version(name) for name in ("spacy", "symspellpy", "wordfreq")}
    return {"analysis": analysis.version()} | packages
