"""Groups learners by their user-specific weights (section 5.2)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

MIN_HITS = 10
MIN_LEARNERS = 6
_MOST_CLUSTERS = 6
# k-means cuts a single cloud into pieces too, but their silhouette stays below this.
_MIN_SILHOUETTE = 0.35


@dataclass(frozen=True)
class Cluster:
    learners: list[str]
    # The members' mean user-specific weights.
    centre: np.ndarray


def find_clusters(personal: Mapping[str, np.ndarray], information: np.ndarray) -> list[Cluster]:
    """The best-separated k-means clusters, largest first. Empty if the weights show no groups.

    Distance is measured through `information`, so a difference counts as far as it changes the
    learner's guesses, whatever the feature's units.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    learners = sorted(personal)
    if len(learners) < MIN_LEARNERS:
        return []
    weights = np.array([personal[learner] for learner in learners])
    strengths, directions = np.linalg.eigh(information)
    points = weights @ (directions * np.sqrt(strengths.clip(min=0)))

    best: list[np.ndarray] = []
    best_silhouette = _MIN_SILHOUETTE
    most = min(_MOST_CLUSTERS, len(learners) // 2, len(np.unique(points, axis=0)))
    for count in range(2, most + 1):
        labels = KMeans(count, n_init=20, random_state=0).fit_predict(points)
        # A learner who is like nobody else is left out, and must not make the rest look alike.
        grouped = np.bincount(labels)[labels] > 1
        members = [np.flatnonzero(labels == label) for label in set(labels[grouped])]
        if len(members) > 1:
            silhouette = silhouette_score(points[grouped], labels[grouped]) * grouped.mean()
            if silhouette > best_silhouette:
                best, best_silhouette = members, silhouette
    best.sort(key=lambda rows: (-len(rows), rows[0]))
    return [Cluster([learners[row] for row in rows], weights[rows].mean(axis=0)) for rows in best]
