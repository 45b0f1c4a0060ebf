"""The order in which a teacher goes through the essays that wait for a mark."""

import re
from dataclasses import dataclass

from django.http import HttpRequest
from django.urls import reverse

from essays.marking.stages import NEEDS_MARK, essays_of
from essays.models import Assignment, Essay
from essays.models.essays import EssayQuerySet
from essays.ranking import most_informative_first
from lms.cohorts import Cohort

# Keeps the address short. An essay that was skipped longer ago comes round again.
_LONGEST_TRAIL = 100


def queue(cohort: Cohort, assignment: Assignment) -> EssayQuerySet:
    """An essay whose score the teacher has accepted waits for nothing."""
    return most_informative_first(essays_of(cohort, assignment).filter(NEEDS_MARK))


@dataclass(frozen=True)
class Trail:
    """The essays saved or skipped so far.

    The queue is reordered after every mark, so no position in it would hold. The trail is kept in
    the address, which gives each tab its own.
    """

    cohort: Cohort
    passed: list[int]

    @classmethod
    def of(cls, request: HttpRequest, cohort: Cohort) -> "Trail":
        found = re.findall(r"[0-9]{1,18}", request.GET.get("passed", ""))
        return cls(cohort, list(map(int, found[-_LONGEST_TRAIL:])))

    def onward(self, essay: Essay) -> str | None:
        passed = [*self.passed, essay.pk]
        waiting = queue(self.cohort, essay.assignment).exclude(pk__in=passed)
        following = waiting.values_list("pk", flat=True).first()
        return self._address(following, passed) if following else None

    @property
    def back(self) -> str | None:
        return self._address(self.passed[-1], self.passed[:-1]) if self.passed else None

    def _address(self, essay_id: int, passed: list[int]) -> str:
        group = self.cohort.group
        parts = {"group": group and group.pk, "passed": ".".join(map(str, passed))}
        query = {name: value for name, value in parts.items() if value}
        return reverse("essay", args=[self.cohort.course.slug, essay_id], query=query)
