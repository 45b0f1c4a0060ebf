"""Groups learners by their user-specific weights (section 5.2)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

MIN_HITS = 10
MIN_LEARNERS = 6
_MOST_CLUSTERS = 6
_SMALLEST_CLUSTER = 2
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

    best_labels, best_silhouette = None, _MIN_SILHOUETTE
    most = min(_MOST_CLUSTERS, len(learners) // _SMALLEST_CLUSTER, len(np.unique(points, axis=0)))
    for count in range(2, most + 1):
        labels = KMeans(count, n_init=20, random_state=0).fit_predict(points)
        silhouette = silhouette_score(points, labels)
        if np.bincount(labels).min() >= _SMALLEST_CLUSTER and silhouette > best_silhouette:
            best_labels, best_silhouette = labels, silhouette
    if best_labels is None:
        return []
    members = [np.flatnonzero(best_labels == label) for label in set(best_labels)]
    members.sort(key=lambda rows: (-len(rows), rows[0]))
    return [
        Cluster([learners[row] for row in rows], weights[rows].mean(axis=0)) for rows in members
    ]
