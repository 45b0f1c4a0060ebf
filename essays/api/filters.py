from typing import Any

from django.db.models import Q, QuerySet
from django_filters import CharFilter, FilterSet

from essays.models.assignments import ENGLISH
from lms.api.filters import Changes, IdFilter, StrictBooleanFilter


class Whether(StrictBooleanFilter):
    """True keeps the rows that meet the condition, and false the others."""

    def __init__(self, condition: Q, help_text: str) -> None:
        super().__init__(help_text=help_text)
        self.condition = condition

    def filter(self, qs: QuerySet[Any], value: bool | None) -> QuerySet[Any]:
        return qs if value is None else qs.filter(self.condition if value else ~self.condition)


def _assignment() -> CharFilter:
    return CharFilter("assignment__slug", help_text="An assignment's slug.")


class AssignmentFilters(Changes):
    scale = CharFilter("scale__slug", help_text="A scale's slug.")


class LearnersRows(Changes):
    learner = CharFilter("learner__external_id", help_text="Your ID for a learner.")
    group = IdFilter("learner__groups", help_text="A group's ID.")


class OutcomeFilters(LearnersRows):
    marked = Whether(Q(mark__isnull=False), "Has the teacher given a mark?")
    released = Whether(Q(release__isnull=False), "Has the learner been told a mark?")
    flagged = Whether(
        Q(appraisal__isnull=False) & ~Q(appraisal__flags=[]), "Must a person read it?"
    )
    pending = Whether(
        Q(appraisal__isnull=True, assignment__language__regex=ENGLISH),
        "Has a worker yet to appraise it?",
    )


class EssayFilters(OutcomeFilters):
    assignment = _assignment()


class GradebookFilters(LearnersRows):
    assignment = _assignment()
    withdrawn = Whether(Q(release__isnull=True), "Has the mark been taken back?")


class RankingFilters(FilterSet):
    group = IdFilter("learner__groups", help_text="Rank this group's essays among themselves.")
