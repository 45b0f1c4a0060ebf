"""An assignment as one learner meets it."""

from dataclasses import dataclass
from enum import Enum

from essays.models import Assignment, Essay, Release
from essays.models.writing import Draft
from essays.writing.dates import Dates, Timetable
from lms.models import Learner


class State(Enum):
    """Its words, the class of its tag, and why nothing can be handed in, if so."""

    NOT_OPEN = "Not open yet", "", "This essay is not open yet."
    TO_WRITE = "To write", "", ""
    DRAFTED = "Draft, not handed in", "close", ""
    OVERDUE = "Overdue", "wrong", ""
    CLOSED = "Closed", "wrong", "The due date has passed. Ask your teacher if you need more time."
    ENDED = "Not handed in", "", "This term has ended, so nothing more can be handed in."
    ELSEWHERE = "Not written here", "", "This essay is not handed in on this site."
    HANDED_IN = "Handed in", "correct", ""
    BEING_MARKED = "Being marked", "", "Your essay is being marked, so it can no longer change."
    RELEASED = "Marked", "correct", "Your essay has been marked, so it can no longer change."

    def __init__(self, label: str, tone: str, obstacle: str) -> None:
        self.label, self.tone, self.obstacle = label, tone, obstacle


@dataclass(frozen=True)
class Task:
    assignment: Assignment
    learner: Learner
    dates: Dates
    essay: Essay | None
    has_draft: bool

    @property
    def release(self) -> Release | None:
        return getattr(self.essay, "release", None)

    @property
    def state(self) -> State:
        if self.release:
            return State.RELEASED
        if self.essay:
            return State.BEING_MARKED if hasattr(self.essay, "mark") else State.HANDED_IN
        return self._bar or self._progress

    @property
    def obstacle(self) -> str:
        """Why the learner cannot hand in now. Empty if they can."""
        return self.state.obstacle or (self._bar.obstacle if self._bar else "")

    @property
    def shows_prompt(self) -> bool:
        return self.dates.has_opened or self.essay is not None

    @property
    def _bar(self) -> State | None:
        if self.learner.course.archived_at:
            return State.ENDED
        if not self.assignment.is_written_here:
            return State.ELSEWHERE
        if not self.dates.has_opened:
            return State.NOT_OPEN
        return State.CLOSED if self.dates.is_closed else None

    @property
    def _progress(self) -> State:
        if self.dates.is_past_due:
            return State.OVERDUE
        return State.DRAFTED if self.has_draft else State.TO_WRITE


def tasks_of(learner: Learner, **which: object) -> list[Task]:
    """An assignment that is run elsewhere is among them only if the learner has work in it."""
    found = Assignment.objects.filter(course=learner.course_id, **which)
    assignments = list(found.select_related("scale"))
    own = {"learner": learner, "assignment__in": assignments}
    essays = Essay.objects.filter(**own).select_related("mark", "release")
    by_assignment = {essay.assignment_id: essay for essay in essays}
    drafted = set(Draft.objects.filter(**own, is_set_aside=False).values_list("assignment"))
    timetable = Timetable(assignments, learner)
    tasks = (
        Task(
            each,
            learner,
            timetable.dates(each, learner.pk),
            by_assignment.get(each.pk),
            (each.pk,) in drafted,
        )
        for each in assignments
    )
    return [t for t in tasks if t.assignment.is_written_here or t.essay or t.has_draft]
