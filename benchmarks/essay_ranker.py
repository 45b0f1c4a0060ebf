"""Times the ranking SVM against scikit-learn's LinearSVC on explicit pairs, at equal objective.

Run `python -m benchmarks.essay_ranker`.
"""

from collections.abc import Callable
from time import perf_counter

import numpy as np
from sklearn.svm import LinearSVC

from essays.engine.pairs import Pairs
from essays.engine.ranker import fit_ranker, objective
from essays.engine.scorer import COST_PER_ESSAY
from language.threads import one_thread

ESSAYS = 400
FEATURES = 150
GAP = 1e-4  # Both solvers must come this close to the least objective, as a share of it.
REPEATS = 3


def simulate() -> tuple[np.ndarray, np.ndarray]:
    """Correlated features in rows of about length 1, and noisy whole marks out of 40."""
    random = np.random.default_rng(0)
    mixing = random.normal(size=(FEATURES, FEATURES)) / np.sqrt(np.arange(1, FEATURES + 1))[:, None]
    features = random.normal(size=(ESSAYS, FEATURES)) @ mixing
    features /= np.linalg.norm(features, axis=1).mean()
    quality = features @ random.normal(size=FEATURES)
    marks = 27 + 4 * (quality / quality.std() + random.normal(size=ESSAYS))
    return features, marks.round().clip(1, 40)


def explicit_pairs(features: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    better, worse = np.nonzero(marks[:, None] > marks)
    # LinearSVC needs two classes. Turning a pair round leaves its loss as it was.
    signs = np.resize([1.0, -1.0], len(better))
    return (features[better] - features[worse]) * signs[:, None], signs


def fastest(fit: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    seconds = []
    for _ in range(REPEATS):
        start = perf_counter()
        weights = fit()
        seconds.append(perf_counter() - start)
    return min(seconds), weights


def main() -> None:
    features, marks = simulate()
    differences, signs = explicit_pairs(features, marks)
    cost = COST_PER_ESSAY * ESSAYS / Pairs(marks).count

    def value(weights: np.ndarray) -> float:
        return objective(features, marks, cost, weights)

    def linear_svc(tolerance: float, dual: bool) -> np.ndarray:
        svm = LinearSVC(C=cost, fit_intercept=False, dual=dual, tol=tolerance, random_state=0)
        return svm.fit(differences, signs).coef_[0]

    target = (1 + GAP) * value(fit_ranker(features, marks, cost, tolerance=1e-12))

    def time_linear_svc(dual: bool) -> tuple[float, np.ndarray]:
        # It gets the loosest tolerance that reaches the target, and its pairs for free.
        tolerances = 10 ** -np.arange(-0.5, 8, 0.5)
        tolerance = next(t for t in tolerances if value(linear_svc(t, dual)) <= target)
        return fastest(lambda: linear_svc(tolerance, dual))

    ours = fastest(lambda: fit_ranker(features, marks, cost, tolerance=GAP))
    primal, dual = time_linear_svc(dual=False), time_linear_svc(dual=True)
    print(f"{ESSAYS} simulated essays, {FEATURES} features, {len(signs):,} pairs, one thread")
    results = {"Lingauge": ours, "LinearSVC, primal": primal, "LinearSVC, dual": dual}
    for name, (seconds, weights) in results.items():
        print(f"{name:<18}{seconds:8.4f} s   objective {value(weights):.4f}")
    print(f"Ratio to the faster LinearSVC: {min(primal[0], dual[0]) / ours[0]:.0f}x")


if __name__ == "__main__":
    with one_thread():
        main()
