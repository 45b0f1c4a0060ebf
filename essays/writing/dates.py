"""When an assignment opens and is due for each learner, and so which essays are late."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from essays.models import Assignment, Essay
from essays.models.writing import Extension, GroupDates
from lms.models import Course, Learner


class Dates(NamedTuple):
    opens_at: datetime | None
    due_at: datetime | None
    accepts_late: bool
    is_extended: bool = False

    @property
    def has_opened(self) -> bool:
        return self.opens_at is None or self.opens_at <= timezone.now()

    @property
    def is_past_due(self) -> bool:
        return self.is_late(timezone.now())

    @property
    def is_closed(self) -> bool:
        return self.is_past_due and not self.accepts_late

    def is_late(self, moment: datetime) -> bool:
        return self.due_at is not None and moment > self.due_at


class Timetable:
    """Everyone's dates, or one learner's, for some assignments. It costs two queries.

    A group's date replaces the assignment's. Of several groups' the most lenient applies, and an
    extension can only add time.
    """

    def __init__(self, assignments: Iterable[Assignment], learner: Learner | None = None) -> None:
        groups = GroupDates.objects.filter(assignment__in=assignments)
        extensions = Extension.objects.filter(assignment__in=assignments)
        if learner:
            groups = groups.filter(group__learners=learner)
            extensions = extensions.filter(learner=learner)
        self._of_groups = defaultdict(list)
        for row in groups.values_list("assignment", "group__learners", "opens_at", "due_at"):
            self._of_groups[row[:2]].append(row[2:])
        rows = extensions.values_list("assignment", "learner", "due_at")
        self._extensions = {row[:2]: row[2] for row in rows}

    def dates(self, assignment: Assignment, learner_id: int) -> Dates:
        key = (assignment.pk, learner_id)
        own = self._of_groups.get(key, [])
        opens_at = min((opens for opens, _ in own if opens), default=assignment.opens_at)
        due_at = max((due for _, due in own if due), default=assignment.due_at)
        extension = self._extensions.get(key)
        if extension and (due_at is None or extension > due_at):
            return Dates(opens_at, extension, assignment.accepts_late, is_extended=True)
        return Dates(opens_at, due_at, assignment.accepts_late)


def dates_for(assignment: Assignment, learner: Learner) -> Dates:
    return Timetable([assignment], learner).dates(assignment, learner.pk)


def is_late(essay: Essay, dates: Dates) -> bool:
    """An LMS's word stands, unless an extension covers the essay."""
    by_dates = dates.is_late(essay.handed_in_at)
    if essay.reported_late is None:
        return by_dates
    return essay.reported_late and (by_dates or not dates.is_extended)


def judge_lateness(assignment: Assignment) -> None:
    """Bring `Essay.is_late` into step with the dates. Call it whenever they move."""
    essays = assignment.essays.only(
        "assignment", "learner", "handed_in_at", "reported_late", "is_late"
    )
    locked = list(essays.select_for_update(no_key=True).order_by("pk"))
    timetable = Timetable([assignment])
    changed = [
        essay
        for essay in locked
        if essay.is_late != is_late(essay, timetable.dates(assignment, essay.learner_id))
    ]
    for was_late in (True, False):
        ids = [essay.pk for essay in changed if essay.is_late == was_late]
        Essay.objects.filter(pk__in=ids).update(is_late=not was_late)


@transaction.atomic
def judge_lateness_in(course: Course) -> None:
    Essay.objects.filter(assignment__course=course).lock()  # At once, as scoring does.
    for assignment in course.assignments.all():
        judge_lateness(assignment)
