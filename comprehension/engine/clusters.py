"""Groups learners by their user-specific weights (section 5.2)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

MIN_HITS = 10
MIN_LEARNERS = 6
_MOST_CLUSTERS = 6
_SMALLEST_SHARE = 0.04
_MIN_SILHOUETTE = 0.25
# Any cloud can be cut into pieces. Groups must be clearer than those cut from most clouds.
_CLOUDS = 100
_CLEARER_THAN = 0.9
_LARGEST_CLOUD = 200
# Groups that a teacher already knows stay, unless others are clearer by this much.
_LOYALTY = 0.05
_UNGROUPED = -1


@dataclass(frozen=True)
class Cluster:
    id: str
    learners: list[str]
    # The members' mean user-specific weights.
    centre: np.ndarray


def find_clusters(
    personal: Mapping[str, np.ndarray],
    guesses: Mapping[str, int],
    information: np.ndarray,
    previous: Mapping[str, Collection[str]] | None = None,
) -> list[Cluster]:
    """The best-separated k-means clusters. Empty if the weights show no groups.

    Distance is measured through `information`, so a difference counts as far as it changes the
    learner's guesses, whatever the feature's units. `guesses` counts each learner's, and
    `previous` has the last clusters' members by id.
    """
    learners, previous = sorted(personal), previous or {}
    if len(learners) < MIN_LEARNERS:
        return []
    weights = np.array([personal[learner] for learner in learners])
    strengths, directions = np.linalg.eigh(information)
    points = weights @ (directions * np.sqrt(strengths.clip(min=0)))
    if not _really_differ(points, np.array([guesses[learner] for learner in learners])):
        return []

    by_chance = _silhouettes_of_clouds(points)
    silhouette, labels = _best_partition(points)
    is_clear = silhouette > max(np.quantile(by_chance, _CLEARER_THAN), _MIN_SILHOUETTE)
    known = {learner: n for n, members in enumerate(previous.values()) for learner in members}
    kept = np.array([known.get(learner, _UNGROUPED) for learner in learners])
    if (kept != _UNGROUPED).any():
        kept = _settled(points, kept)
        bar = max(np.median(by_chance), _MIN_SILHOUETTE, silhouette - _LOYALTY)
        if _silhouette(_distances(points), kept) > bar:
            labels, is_clear = kept, True
    if not is_clear:
        return []
    members = [np.flatnonzero(labels == label) for label in set(labels) - {_UNGROUPED}]
    members.sort(key=lambda rows: (-len(rows), rows[0]))
    named = [[learners[row] for row in rows] for rows in members]
    clusters = map(
        Cluster, _ids(named, previous), named, (weights[m].mean(axis=0) for m in members)
    )
    return sorted(clusters, key=lambda cluster: cluster.id)


def _really_differ(points: np.ndarray, guesses: np.ndarray) -> bool:
    """Do they spread further, in some direction, than estimates of one set of weights would?

    Such an estimate has variance 1 / guesses in each direction. Marchenko and Pastur give the
    widest spread of a sample, which is doubled because a HIT's guesses are not independent.
    """
    errors = (points - np.average(points, axis=0, weights=guesses)) * np.sqrt(guesses)[:, None]
    widest = np.linalg.norm(errors, ord=2) ** 2 / len(points)
    return bool(widest > 2 * (1 + np.sqrt(points.shape[1] / len(points))) ** 2)


def _best_partition(points: np.ndarray) -> tuple[float, np.ndarray]:
    """k-means for the k with the best silhouette. Starting from Ward's tree needs no luck."""
    from scipy.cluster.hierarchy import fcluster, ward

    tree, distances = ward(points), _distances(points)
    counts = range(2, min(_MOST_CLUSTERS, len(points) // 2) + 1)
    partitions = (_settled(points, fcluster(tree, count, "maxclust")) for count in counts)
    return max(((_silhouette(distances, p), p) for p in partitions), key=lambda pair: pair[0])


def _settled(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Lloyd's algorithm. Learners who are like almost nobody else are then left out."""
    for _ in range(20):
        present = np.unique(labels[labels != _UNGROUPED])
        centres = np.array([points[labels == label].mean(axis=0) for label in present])
        before, labels = labels, ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        if (labels == before).all():
            break
    too_few = np.bincount(labels)[labels] < max(2, _SMALLEST_SHARE * len(points))
    return np.where(too_few, _UNGROUPED, labels)


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """The mean of (b - a) / max(a, b) (Rousseeuw 1987). A learner in no group scores zero."""
    inside = labels[:, None] == np.unique(labels[labels != _UNGROUPED])
    if inside.shape[1] < 2:
        return 0.0
    grouped, means = inside.any(axis=1), distances @ inside / (inside.sum(axis=0) - inside)
    own, nearest = means[inside], np.where(inside, np.inf, means).min(axis=1)[grouped]
    return float(((nearest - own) / np.maximum(own, nearest).clip(min=1e-12)).sum() / len(labels))


def _distances(points: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    return cdist(points, points)


def _silhouettes_of_clouds(points: np.ndarray) -> np.ndarray:
    """For single Gaussians that spread as far as the points do, in each direction."""
    spreads = np.sqrt(np.linalg.eigvalsh(np.cov(points.T)).clip(min=0))
    shape = _CLOUDS, min(len(points), _LARGEST_CLOUD), len(spreads)
    clouds = np.random.default_rng(0).normal(size=shape) * spreads
    return np.array([_best_partition(cloud)[0] for cloud in clouds])


def _ids(clusters: list[list[str]], previous: Mapping[str, Collection[str]]) -> list[str]:
    """A cluster keeps the id of the earlier one that it shares the most members with."""
    overlaps = sorted(
        (-len(set(members).intersection(earlier)), number, name)
        for number, members in enumerate(clusters)
        for name, earlier in previous.items()
    )
    ids: dict[int, str] = {}
    for overlap, number, name in overlaps:
        if overlap and number not in ids and name not in ids.values():
            ids[number] = name
    unused = (letter for letter in ascii_uppercase if letter not in previous)
    return [ids.get(number) or next(unused) for number in range(len(clusters))]
