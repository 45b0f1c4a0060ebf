"""Sums up the forecasts of a text for a class."""

from collections import Counter
from statistics import median
from typing import NamedTuple

from django.db.models import QuerySet

from comprehension.models import Text
from comprehension.models.reading import Forecast

_BANDS = 10


class Summary(NamedTuple):
    learners: int
    # These two are medians.
    understood: float
    foreign_share: float
    unaided: int
    # Each with its lowest percentage understood, its learners, and their share of the fullest's.
    bands: list[tuple[int, int, float]]


def summary_of(text: Text, forecasts: QuerySet[Forecast]) -> Summary | None:
    if not (shares := list(forecasts.values_list("understood", "foreign_share"))):
        return None
    understood, foreign = zip(*shares, strict=True)
    bands = Counter(min(int(share * _BANDS), _BANDS - 1) for share in understood)
    return Summary(
        len(shares),
        median(understood),
        median(foreign),
        sum(share * 100 >= text.target for share in understood),
        [(100 * n // _BANDS, bands[n], bands[n] / max(bands.values())) for n in range(_BANDS)],
    )
