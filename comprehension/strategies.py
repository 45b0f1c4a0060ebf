"""A model version's weights and clusters, in a teacher's words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from comprehension.apps import KIND
from comprehension.engine.clusters import MIN_HITS, MIN_LEARNERS
from comprehension.examples import learner_key
from comprehension.insights.traits import WORDINGS, Trait
from lms.models import Course, Learner, ModelVersion

# In standard deviations of a guess's score. Below it, a difference is not worth a full bar.
# So none under 0.1 is noticeable: that is about the error of an estimate from 100 guesses.
_LEAST_EFFECT = 0.5
# A group keeps its name until another trait is this many times as strong.
_LOYALTY = 3
NOTICEABLE, _MARKED = 0.2, 0.5
_ENOUGH_FOR_A_MEAN = 4


class Standing(NamedTuple):
    sign: str
    words: str


@dataclass(frozen=True)
class Weight:
    feature: str
    label: str
    is_mean: bool
    shared: float
    own: float
    # The mean of the learners' totals. In a small class the penalty keeps `shared` below it.
    typical: float
    # `own` against the rest of the class, from -1 to 1.
    lean: float

    @property
    def total(self) -> float:
        return self.shared + self.own

    @property
    def meaning(self) -> str:
        return WORDINGS[self.feature].meaning

    @property
    def standing(self) -> Standing:
        # A mean of several learners has less error than one learner's weight.
        if abs(self.lean) < (NOTICEABLE / 2 if self.is_mean else NOTICEABLE):
            return Standing("", "typical")
        arrow, word = ("▲", "more") if self.lean > 0 else ("▼", "less")
        is_marked = abs(self.lean) >= _MARKED
        return Standing(arrow * 2, f"much {word}") if is_marked else Standing(arrow, word)


@dataclass(frozen=True)
class Group:
    """A cluster. Pages call it a strategy, since a course has groups of its own."""

    id: str
    traits: list[Trait]
    keys: frozenset[str]
    points_per_hit: float
    weights: list[Weight]
    everyone: Callable[[], list[Learner]]

    @property
    def name(self) -> str:
        return " and ".join(trait.name for trait in self.traits).capitalize()

    @property
    def advice(self) -> str:
        return " ".join(trait.advice for trait in self.traits)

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
        weights = [self._weights(cluster["centre"], is_mean=True) for cluster in clusters]
        traits = _defining(weights, [cluster.get("earlier_name", "") for cluster in clusters])
        return [
            Group(id_, its, frozenset(keys), cluster["points_per_hit"], own, lambda: self._learners)
            for (id_, keys), its, cluster, own in zip(
                _members_by_id(self.version).items(), traits, clusters, weights, strict=True
            )
        ]

    @property
    def is_too_early(self) -> bool:
        """Among so few, whoever differs at all would seem to stand out from "the class"."""
        return len(self._regulars) < MIN_LEARNERS

    @property
    def why_no_groups(self) -> str:
        if self._findings["clusters"]:
            return ""
        if self.is_too_early:
            return (
                f"Strategies show once {MIN_LEARNERS} learners have each finished {MIN_HITS} "
                f"sentences. When the model last learned, {len(self._regulars)} had."
            )
        return "These learners do not fall into distinct strategies."

    def group_of(self, learner: Learner) -> Group | None:
        return next((group for group in self.groups if learner_key(learner.pk) in group.keys), None)

    def is_regular(self, learner: Learner) -> bool:
        """Had they played enough, at training, for their weights to mean much?"""
        return learner_key(learner.pk) in self._regulars

    def weights_of(self, learner: Learner) -> list[Weight]:
        none = [0.0] * len(self._findings["features"])
        return self._weights(self._findings["personal"].get(learner_key(learner.pk), none))

    def leans_of(self, learners: Sequence[Learner]) -> np.ndarray:
        """`Weight.lean`, by learner and feature. They must have weights of their own."""
        return self._leans([self._findings["personal"][learner_key(each.pk)] for each in learners])

    def standouts(self, learners: Sequence[Learner]) -> dict[Trait, list[Learner]]:
        """Those with a marked lean, each under their strongest. The commonest trait comes first."""
        found = defaultdict(list)
        for learner, leans in zip(learners, self.leans_of(learners), strict=True):
            if abs(leans[number := np.abs(leans).argmax()]) >= _MARKED:
                wording = WORDINGS[self._findings["features"][number]]
                found[wording.more if leans[number] > 0 else wording.less].append(learner)
        return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))

    def mean_weights(self, learners: Sequence[Learner]) -> list[Weight]:
        own = [self._findings["personal"][learner_key(each.pk)] for each in learners]
        return self._weights(np.mean(own, axis=0), is_mean=len(own) >= _ENOUGH_FOR_A_MEAN)

    def _leans(self, own: Sequence[Any]) -> np.ndarray:
        return (np.array(own) - self._everyones.mean(axis=0)) * self._lean_scale

    def _weights(self, own: Sequence[float], is_mean: bool = False) -> list[Weight]:
        shared, mean = self._findings["shared"], self._everyones.mean(axis=0)
        numbers = np.array([shared, own, shared + mean, self._leans(own)]).T.tolist()
        return [
            Weight(feature, WORDINGS[feature].label, is_mean, *row)
            for feature, row in zip(self._findings["features"], numbers, strict=True)
        ]

    @cached_property
    def _regulars(self) -> set[str]:
        return set(self._findings["regulars"])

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


def live_strategies(course: Course) -> Strategies | None:
    version = ModelVersion.objects.live_for(course, KIND)
    return Strategies(course, version) if version else None


def _defining(
    groups: Sequence[Sequence[Weight]], earlier_names: Sequence[str]
) -> list[list[Trait]]:
    """Each group's strongest trait, and its next too where two would have one name."""
    traits = [
        _traits(own, [other for other in groups if other is not own], earlier_name)
        for own, earlier_name in zip(groups, earlier_names, strict=True)
    ]
    firsts = [own[0] for own in traits]
    return [own[: 1 if firsts.count(own[0]) == 1 else 2] for own in traits]


def _traits(
    weights: Sequence[Weight], other_groups: Sequence[Sequence[Weight]], earlier_name: str
) -> list[Trait]:
    strengths = {}
    for number, weight in enumerate(weights):
        *_, more, less = WORDINGS[weight.feature]
        # A teacher can do more with what a group does than with what it does not.
        trait, strength = (more, weight.lean) if weight.lean > 0 else (less, -weight.lean / 3)
        # What another group does about as much does not set this one apart.
        if any(other[number].lean * weight.lean > 0.7 * weight.lean**2 for other in other_groups):
            strength /= 3
        is_known = earlier_name.lower().startswith(trait.name)
        strengths[trait] = strength * (_LOYALTY if is_known else 1)
    return sorted(strengths, key=strengths.__getitem__, reverse=True)
