"""The learners that a teacher's page is about: the whole class, or the group in `?group=`."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from lms.models import Course, Group, Learner


@dataclass(frozen=True)
class Cohort:
    course: Course
    group: Group | None = None

    @classmethod
    def of(cls, request: HttpRequest, course: Course) -> "Cohort":
        if not (wanted := request.GET.get("group")):
            return cls(course)
        # Never the whole class instead: a release meant for one group would reach everyone.
        if group := next((g for g in course.groups.all() if str(g.pk) == wanted), None):
            return cls(course, group)
        raise Http404

    @property
    def learners(self) -> QuerySet[Learner]:
        present = self.course.learners.filter(is_active=True)
        return present.filter(groups=self.group) if self.group else present

    def includes(self) -> Q:
        """Filters rows by their `learner`."""
        return Q(learner__in=self.learners.values("pk"))

    @property
    def query(self) -> str:
        """Added to a link, it keeps the filter."""
        return f"?group={self.group.pk}" if self.group else ""
