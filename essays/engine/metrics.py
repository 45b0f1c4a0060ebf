"""Agreement between marks and scores. A figure that the data leaves undefined is None."""

from collections.abc import Sequence

import numpy as np

Numbers = Sequence[float] | np.ndarray


def pearson(marks: Numbers, scores: Numbers) -> float | None:
    """r = cov(x, y) / (σ_x · σ_y). Undefined unless both vary."""
    x, y = _paired(marks, scores)
    if len(x) < 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    # Rescaled, so that no square overflows or vanishes.
    return float(np.corrcoef(x / np.ptp(x), y / np.ptp(y))[0, 1])


def spearman(marks: Numbers, scores: Numbers) -> float | None:
    """ρ = r(rank(x), rank(y)), where ties share their mean rank."""
    from scipy.stats import rankdata

    x, y = _paired(marks, scores)
    return pearson(rankdata(x), rankdata(y))


def rmse(marks: Numbers, scores: Numbers) -> float | None:
    """√(Σ (x − y)² / n), in marks."""
    x, y = _paired(marks, scores)
    return float(np.sqrt(np.mean((x - y) ** 2))) if len(x) else None


def paired_p_value(marks: Numbers, scores: Numbers, other_scores: Numbers) -> float | None:
    """The two-sided p that two systems correlate equally well with the same marks."""
    first, second = pearson(marks, scores), pearson(marks, other_scores)
    between = pearson(scores, other_scores)
    if first is None or second is None or between is None:
        return None
    return williams_test(first, second, between, len(marks))


def williams_test(first: float, second: float, between: float, n: int) -> float | None:
    """The two-sided p for two dependent correlations (Williams 1959), from n ≥ 4 essays.

    t = (r₁ − r₂) · √((n − 1)(1 + r₁₂) / (2·|R|·(n − 1)/(n − 3) + r̄²·(1 − r₁₂)³))

    on n − 3 degrees of freedom, with r̄ = (r₁ + r₂)/2 and |R| = 1 − r₁² − r₂² − r₁₂² + 2·r₁·r₂·r₁₂.
    """
    from scipy.special import stdtr

    if n < 4:
        return None
    if abs(first - second) < 1e-12:
        return 1.0
    determinant = max(1 - first**2 - second**2 - between**2 + 2 * first * second * between, 0)
    spread = 2 * determinant * (n - 1) / (n - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    if spread == 0:
        return None
    t = (first - second) * np.sqrt((n - 1) * (1 + between) / spread)
    return float(2 * stdtr(n - 3, -abs(t)))


def _paired(marks: Numbers, scores: Numbers) -> tuple[np.ndarray, np.ndarray]:
    if len(marks) != len(scores):
        raise ValueError(f"There are {len(marks)} marks but {len(scores)} scores.")
    return np.asarray(marks, dtype=float), np.asarray(scores, dtype=float)
