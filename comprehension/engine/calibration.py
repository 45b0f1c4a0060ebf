"""Whether predicted chances can be taken at their word."""

from typing import NamedTuple

import numpy as np

BANDS = 10


class Band(NamedTuple):
    """The guesses whose predicted chance is from `lowest` up to the next band's."""

    lowest: float
    guesses: int
    predicted: float
    observed: float


def reliability(chances: np.ndarray, happened: np.ndarray) -> list[Band]:
    band_of = np.minimum((chances * BANDS).astype(int), BANDS - 1)
    return [
        Band(
            band / BANDS,
            int((inside := band_of == band).sum()),
            float(chances[inside].mean()),
            float(happened[inside].mean()),
        )
        for band in np.unique(band_of).tolist()
    ]


def calibration_error(chances: np.ndarray, happened: np.ndarray) -> float | None:
    """The mean gap between predicted and observed shares, over bands weighted by their size."""
    gaps = [b.guesses * abs(b.predicted - b.observed) for b in reliability(chances, happened)]
    return sum(gaps) / len(chances) if gaps else None


def area_under_curve(chances: np.ndarray, happened: np.ndarray) -> float | None:
    """How often what happened had a higher chance than what did not. A tie counts as half."""
    did, did_not = chances[happened > 0], np.sort(chances[happened == 0])
    if not len(did) or not len(did_not):
        return None
    beaten = np.searchsorted(did_not, did, "left") + np.searchsorted(did_not, did, "right")
    return float(beaten.mean() / 2 / len(did_not))
