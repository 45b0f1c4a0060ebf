"""How much learners have played, and how well, in all and over time."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Max, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.dateformat import format as format_date

from comprehension.models.insights import DayTally
from lms.charts import LineChart
from lms.models import Learner

WEEK = timedelta(days=7)
# A share of fewer first tries is not shown.
FEWEST_TRIES = 10
_FEWEST_DAYS_CHARTED, _MOST_DAYS_CHARTED, _MOST_WEEKS_CHARTED = 7, 21, 40

Learners = QuerySet[Learner] | list[Learner]


@dataclass(frozen=True)
class Play:
    sentences: int = 0
    tries: int = 0
    right: int = 0
    last_day: date = date.min

    @property
    def share(self) -> float | None:
        return self.right / self.tries if self.tries >= FEWEST_TRIES else None


def total(plays: Iterable[Play]) -> Play:
    sentences, tries, right, days = zip(*map(_values, [Play(), *plays]), strict=True)
    return Play(sum(sentences), sum(tries), sum(right), max(days))


def by_learner(learners: Learners, when: Q | None = None) -> dict[int, Play]:
    return _summed("learner", Q(learner__in=learners) & (when or Q()))


def by_day(learners: Learners) -> dict[date, Play]:
    return _summed("day", Q(learner__in=learners))


def count_playing(learners: Learners) -> int:
    """How many have played in the last seven days."""
    days = DayTally.objects.filter(learner__in=learners, day__gt=week_ago())
    return days.values("learner").distinct().count()


def week_ago() -> date:
    """The last day before the last seven."""
    return timezone.localdate() - WEEK


def charts(series: Mapping[str, Mapping[date, Play]]) -> list[LineChart]:
    """The share right of each series, and the sentences of the first, over the first one's span."""
    subject = next(iter(series))
    starts, step = _periods(min(series[subject]), max(series[subject]))
    labels = [format_date(start, "j M") for start in starts]
    plays = {name: _gathered(days, starts, step) for name, days in series.items()}
    shares = {name: [play.share for play in own] for name, own in plays.items()}
    highest = max(share or 0 for own in shares.values() for share in own)
    sentences = [play.sentences for play in plays[subject]]
    unit = "week" if step == WEEK else "day"

    def chart(title: str, values: Any, high: float, show: Callable[[float], str]) -> LineChart:
        return LineChart(f"{title}, by {unit}", labels, values, 0, high, show)

    return [
        chart("Words right first time", shares, math.ceil(5 * highest) / 5 or 1, "{:.0%}".format),
        chart("Sentences played", {subject: sentences}, _round_top(sentences), "{:,.0f}".format),
    ]


def _values(play: Play) -> tuple[int, int, int, date]:
    return play.sentences, play.tries, play.right, play.last_day


def _summed(key: str, chosen: Q) -> dict[Any, Play]:
    sums = Sum("sentences"), Sum("tries"), Sum("right"), Max("day")
    rows = DayTally.objects.filter(chosen).values_list(key).annotate(*sums)
    return {found: Play(*values) for found, *values in rows}


def _periods(first: date, last: date) -> tuple[list[date], timedelta]:
    """The day on which each begins, and their length. Weeks begin on Monday."""
    count, step = max((last - first).days + 1, _FEWEST_DAYS_CHARTED), timedelta(days=1)
    if count > _MOST_DAYS_CHARTED:
        first, last = (day - timedelta(days=day.weekday()) for day in (first, last))
        count, step = min((last - first) // WEEK + 1, _MOST_WEEKS_CHARTED), WEEK
    return [last - number * step for number in reversed(range(count))], step


def _gathered(days: Mapping[date, Play], starts: list[date], step: timedelta) -> list[Play]:
    periods = defaultdict(list)
    for day, play in days.items():
        periods[(day - starts[0]) // step].append(play)
    return [total(periods[number]) for number in range(len(starts))]


def _round_top(counts: list[int]) -> int:
    """A round number at or above them all, whose half is whole."""
    highest = max(*counts, 1)
    step = 2 * 10 ** (len(str(highest)) - 1)
    return math.ceil(highest / step) * step
