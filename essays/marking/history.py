"""One learner's essays over time."""

from collections.abc import Sequence

from django.db.models import Avg
from django.db.models.functions import Coalesce

from essays.marking.stages import GIVEN_MARK
from essays.models import Essay
from essays.results import Result, share_of
from lms.charts import LineChart
from lms.cohorts import Cohort
from lms.models import Learner

_BEST_KNOWN = Coalesce(GIVEN_MARK, "score__value")


def chart_of(learner: Learner, results: Sequence[Result]) -> LineChart | None:
    """Against the class, in the order of the `results`. None until there is a line to draw."""
    own = dict(learner.essays.values_list("assignment", _BEST_KNOWN))
    shown = [r.essay.assignment for r in results if own.get(r.essay.assignment_id) is not None]
    if len(shown) < 2:
        return None
    essays = Essay.objects.filter(Cohort(learner.course).includes(), assignment__in=shown)
    means = dict(essays.values_list("assignment").annotate(mean=Avg(_BEST_KNOWN)))
    scale, *other_scales = {assignment.scale for assignment in shown}

    def shares(values: dict[int, float]) -> list[float | None]:
        return [share_of(each.scale, values.get(each.pk)) for each in shown]

    def show(share: float) -> str:
        value = scale.minimum + share * (scale.maximum - scale.minimum)
        return f"{share:.0%}" if other_scales else scale.show_mark(round(value, 9))

    return LineChart(
        "How far up each essay's scale" if other_scales else f"Marks, from {scale.span}",
        [assignment.title for assignment in shown],
        {"This learner": shares(own), "Class average": shares(means)},
        low=0,
        high=1,
        show=show,
    )
