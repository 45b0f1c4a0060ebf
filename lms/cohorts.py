"""The learners that a teacher's page is about: the whole class, or the group in `?group=`."""

from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from lms.models import Course, Group, Learner


@dataclass(frozen=True)
class Cohort:
    course: Course
    group: Group | None = None
    has_trials: bool = (
        False  # Test students count in no figure, so they are left out unless asked for.
    )

    @classmethod
    def of(cls, request: HttpRequest, course: Course) -> "Cohort":
        if not (wanted := request.GET.get("group")):
            return cls(course)
        # Never the whole class instead: a release meant for one group would reach everyone.
        if group := next((g for g in course.groups.all() if str(g.pk) == wanted), None):
            return cls(course, group)
        raise Http404

    @property
    def with_trials(self) -> "Cohort":
        """For what a teacher does, such as marking, and not for what they are told of the class."""
        return replace(self, has_trials=True)

    @cached_property
    def trial_ids(self) -> set[int]:
        return set(self.course.learners.filter(is_trial=True).values_list("pk", flat=True))

    @property
    def learners(self) -> QuerySet[Learner]:
        present = self.course.learners.filter(is_active=True)
        if not self.has_trials:
            present = present.filter(is_trial=False)
        return present.filter(groups=self.group) if self.group else present

    def includes(self) -> Q:
        """Filters rows by their `learner`."""
        return Q(learner__in=self.learners.values("pk"))

    @property
    def query(self) -> str:
        """Added to a link, it keeps the filter."""
        return f"?group={self.group.pk}" if self.group else ""
