"""A model as JSON settings and arrays.

Format 1 lacks `newcomer`, `baseline`, `habits`, `is_core`, `popularity` and `taste`.
"""

from typing import Any

import numpy as np
from scipy import sparse

from comprehension.engine.classmates import ClassHabits
from comprehension.engine.features import FEATURES
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.vocabulary import Vocabulary
from comprehension.engine.weights import Weights
from language.cooccurrence import Associations

FORMAT_VERSION = 2
_TABLES = ("same_sentence", "adjacent")
_TABLE_PARTS = ("data", "indices", "indptr")


def to_stored(model: ComprehensionModel) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    vocabulary, habits = model.vocabulary, model.habits
    settings = {
        "format_version": FORMAT_VERSION,
        "features": [feature.name for feature in model.features],
        "shared": model.weights.shared.tolist(),
        "personal": {learner: own.tolist() for learner, own in model.weights.personal.items()},
        "newcomer": _listed(model.weights.newcomer),
        "baseline": _listed(model.weights.baseline),
        "habits": {"share_right": habits.share_right, "share_blank": habits.share_blank},
    }
    arrays = {
        f"{name}_{part}": getattr(getattr(vocabulary.pmi, name), part)
        for name in _TABLES
        for part in _TABLE_PARTS
    }
    return settings, arrays | {
        "words": np.array(vocabulary.words),
        "sounds": np.array(vocabulary.sounds),
        "is_core": vocabulary.is_core,
        "popularity": habits.popularity,
        "taste": habits.taste,
    }


def from_stored(settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> ComprehensionModel:
    if settings["format_version"] > FORMAT_VERSION or not FEATURES.keys() >= {
        *settings["features"]
    }:
        raise ValueError("This comprehension model comes from a later release. Train it again.")
    size = len(arrays["adjacent_indptr"]) - 1
    tables = (
        sparse.csr_array(tuple(arrays[f"{name}_{part}"] for part in _TABLE_PARTS), (size, size))
        for name in _TABLES
    )
    words, sounds = arrays["words"].tolist(), arrays["sounds"].tolist()
    habits = ClassHabits.unknown()
    if "habits" in settings:
        habits = ClassHabits(arrays["popularity"], arrays["taste"], **settings["habits"])
    personal = {learner: np.array(own) for learner, own in settings["personal"].items()}
    newcomer, baseline = (
        np.array(settings[name]) if settings.get(name) else None
        for name in ("newcomer", "baseline")
    )
    return ComprehensionModel(
        [FEATURES[name] for name in settings["features"]],
        Vocabulary(words, Associations(*tables), sounds, arrays.get("is_core")),
        habits,
        Weights(np.array(settings["shared"]), personal, newcomer, baseline),
    )


def _listed(weights: np.ndarray | None) -> list[float] | None:
    return None if weights is None else weights.tolist()
