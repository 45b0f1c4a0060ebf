"""A model version's weights and clusters, in a teacher's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from comprehension.engine.clusters import MIN_HITS, MIN_LEARNERS
from comprehension.examples import learner_key
from lms.models import Course, Learner, ModelVersion

_WORDING = {
    "orthographic": ("Spelling", "Relies on spelling"),
    "pronunciation": ("Sound", "Relies on sound"),
    "positive_history": ("Earlier right answers", "Remembers words"),
    "negative_history": ("Wrong guesses just made", "Learns from mistakes"),
    "pmi": ("Topic of the sentence", "Relies on the topic"),
    "pmi1": ("Neighbouring words", "Relies on neighbouring words"),
}
# In standard deviations of a guess's score. Below it, a difference is not worth a full bar.
_LEAST_EFFECT = 0.1


@dataclass(frozen=True)
class Weight:
    feature: str
    label: str
    shared: float
    own: float
    # The mean of the learners' totals. In a small class the penalty keeps `shared` below it.
    typical: float
    # `own` against the rest of the class, from -1 to 1.
    lean: float

    @property
    def total(self) -> float:
        return self.shared + self.own


@dataclass(frozen=True)
class Group:
    id: str
    name: str
    learners: list[Learner]
    points_per_hit: float
    weights: list[Weight]


class Strategies:
    def __init__(self, course: Course, version: ModelVersion) -> None:
        self.course, self.version, self._findings = course, version, version.findings

    @cached_property
    def groups(self) -> list[Group]:
        learners = list(self.course.learners.all())
        groups = []
        for letter, cluster in zip(ascii_uppercase, self._findings["clusters"], strict=False):
            weights, keys = self._weights(cluster["centre"]), set(cluster["learners"])
            members = [learner for learner in learners if learner_key(learner.pk) in keys]
            groups.append(
                Group(letter, _name(weights), members, cluster["points_per_hit"], weights)
            )
        return groups

    @property
    def why_no_groups(self) -> str:
        if self._findings["clusters"]:
            return ""
        if (count := len(self._findings["regulars"])) < MIN_LEARNERS:
            return (
                f"Groups need {MIN_LEARNERS} learners who have each finished {MIN_HITS} sentences. "
                f"The last training found {count}."
            )
        return "These learners do not fall into distinct groups."

    def group_of(self, learner: Learner) -> Group | None:
        return next((group for group in self.groups if learner in group.learners), None)

    def has_own_weights(self, learner: Learner) -> bool:
        return learner_key(learner.pk) in self._findings["personal"]

    def is_regular(self, learner: Learner) -> bool:
        """Had they played enough, at training, for their weights to mean much?"""
        return learner_key(learner.pk) in self._findings["regulars"]

    def weights_of(self, learner: Learner) -> list[Weight]:
        none = [0.0] * len(self._findings["features"])
        return self._weights(self._findings["personal"].get(learner_key(learner.pk), none))

    def _weights(self, own: Sequence[float]) -> list[Weight]:
        shared, mean = self._findings["shared"], self._everyones.mean(axis=0)
        numbers = np.array([shared, own, shared + mean, (own - mean) * self._lean_scale]).T.tolist()
        return [
            Weight(feature, _WORDING[feature][0], *row)
            for feature, row in zip(self._findings["features"], numbers, strict=True)
        ]

    @cached_property
    def _everyones(self) -> np.ndarray:
        return np.array(list(self._findings["personal"].values()))

    @cached_property
    def _lean_scale(self) -> np.ndarray:
        """The class's widest is 1, unless the feature barely moves guesses and so is noise."""
        influence = np.array(self._findings["influence"])
        widest = np.abs(self._everyones - self._everyones.mean(axis=0)).max(axis=0) * influence
        return influence / widest.clip(min=max(widest.max() / 5, _LEAST_EFFECT))


def _name(weights: Sequence[Weight]) -> str:
    most, least = max(weights, key=lambda w: w.lean), min(weights, key=lambda w: w.lean)
    if most.lean > -least.lean / 4:
        return _WORDING[most.feature][1]
    return f"Makes little use of {least.label.lower()}"
