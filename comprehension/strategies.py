"""A model version's weights and clusters, in a teacher's words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from comprehension.engine.clusters import MIN_HITS, MIN_LEARNERS
from comprehension.examples import learner_key
from lms.models import Course, Learner, ModelVersion

# The clue, and what to call a group that leans on it more than the class does, or less.
_WORDING = {
    "orthographic": ("Spelling", "relies on spelling", "makes little use of spelling"),
    "pronunciation": ("Sound", "relies on sound", "makes little use of sound"),
    "positive_history": ("Earlier right answers", "remembers words", "forgets words"),
    "negative_history": ("Wrong guesses just made", "learns from mistakes", "repeats mistakes"),
    "revealed": ("Earlier clues", "learns from clues", "forgets clues"),
    "pmi": ("Topic of the sentence", "relies on the topic", "makes little use of the topic"),
    "pmi1": ("Neighbouring words", "relies on neighbouring words", "guesses word by word"),
    "language_model": ("What fits the sentence", "guesses what fits", "ignores what fits"),
    "frequency": ("Common words", "sticks to common words", "tries rare words"),
    "reference": ("Words already known", "knows many words already", "knows few words so far"),
    "copy": ("Copying the word", "copies the foreign word", "seldom copies"),
    "blank": ("Leaving blanks", "leaves blanks", "always has a go"),
}
# In standard deviations of a guess's score. Below it, a difference is not worth a full bar.
_LEAST_EFFECT = 0.1
# A group keeps its name until another trait is this many times as strong.
_LOYALTY = 3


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
    keys: frozenset[str]
    points_per_hit: float
    weights: list[Weight]
    everyone: Callable[[], list[Learner]]

    @property
    def learners(self) -> list[Learner]:
        return [learner for learner in self.everyone() if learner_key(learner.pk) in self.keys]


def _members_by_id(version: ModelVersion) -> dict[str, list[str]]:
    """Format 1 stored no ids, and lettered its clusters in order."""
    lettered = zip(ascii_uppercase, version.findings["clusters"], strict=False)
    return {cluster.get("id", letter): cluster["learners"] for letter, cluster in lettered}


class Strategies:
    def __init__(self, course: Course, version: ModelVersion) -> None:
        self.course, self.version, self._findings = course, version, version.findings

    @cached_property
    def groups(self) -> list[Group]:
        clusters = self._findings["clusters"]
        weights = [self._weights(cluster["centre"]) for cluster in clusters]
        names = _names(weights, [cluster.get("earlier_name", "") for cluster in clusters])
        return [
            Group(
                id_, name, frozenset(keys), cluster["points_per_hit"], own, lambda: self._learners
            )
            for (id_, keys), name, cluster, own in zip(
                _members_by_id(self.version).items(), names, clusters, weights, strict=True
            )
        ]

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
        return next((group for group in self.groups if learner_key(learner.pk) in group.keys), None)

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
    def _learners(self) -> list[Learner]:
        return list(self.course.learners.all())

    @cached_property
    def _everyones(self) -> np.ndarray:
        return np.array(list(self._findings["personal"].values()))

    @cached_property
    def _lean_scale(self) -> np.ndarray:
        """The class's widest is 1, unless the feature barely moves guesses and so is noise."""
        influence = np.array(self._findings["influence"])
        widest = np.abs(self._everyones - self._everyones.mean(axis=0)).max(axis=0) * influence
        return influence / widest.clip(min=max(widest.max() / 3, _LEAST_EFFECT))


def _names(groups: Sequence[Sequence[Weight]], earlier_names: Sequence[str]) -> list[str]:
    """By each group's strongest trait, and by its next too where two would have one name."""
    traits = [
        _traits(own, [other for other in groups if other is not own], earlier_name)
        for own, earlier_name in zip(groups, earlier_names, strict=True)
    ]
    firsts = [own[0] for own in traits]
    return [
        (own[0] if firsts.count(own[0]) == 1 else f"{own[0]} and {own[1]}").capitalize()
        for own in traits
    ]


def _traits(
    weights: Sequence[Weight], other_groups: Sequence[Sequence[Weight]], earlier_name: str
) -> list[str]:
    strengths = {}
    for number, weight in enumerate(weights):
        _, more, less = _WORDING[weight.feature]
        # A teacher can do more with what a group does than with what it does not.
        trait, strength = (more, weight.lean) if weight.lean > 0 else (less, -weight.lean / 3)
        # What another group does about as much does not set this one apart.
        if any(other[number].lean * weight.lean > 0.7 * weight.lean**2 for other in other_groups):
            strength /= 3
        is_known = earlier_name.lower().startswith(trait)
        strengths[trait] = strength * (_LOYALTY if is_known else 1)
    return sorted(strengths, key=strengths.__getitem__, reverse=True)
