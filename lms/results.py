"""What an activity can tell a gradebook. A prediction is never among it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, Self

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.module_loading import import_string

from lms import registry
from lms.models import Course, Learner

# The teacher's choice for one activity, such as a goal. It is JSON, and starts empty.
Choice = Mapping[str, Any]


class Result(NamedTuple):
    score: float  # From 0 to `maximum`.
    maximum: float
    comment: str
    submitted_at: datetime  # When the learner did the work, by which an LMS judges lateness.
    shown: str  # In the teacher's words, such as "B2".


class ChoiceForm(forms.Form):
    heading = explanation = ""
    button = "Save"

    @property
    def choice(self) -> Choice:
        return self.cleaned_data


class ResultSource(ABC):
    """The results of one activity, under the teacher's choice."""

    # Is a result kept once it is earned, for as long as the choice stands?
    is_lasting: ClassVar[bool] = False
    title: str
    choice: Choice

    @classmethod
    @abstractmethod
    def find(cls, course: Course, activity_id: int, choice: Choice) -> Self | None: ...

    @property
    @abstractmethod
    def maximum(self) -> float | None:
        """What a column for it is out of. None if it is not graded."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """Tells the teacher what is sent."""

    @property
    def request(self) -> str:
        """What the teacher must still do before all its results can go."""
        return ""

    @abstractmethod
    def results(self, learners: QuerySet[Learner]) -> dict[int, Result]:
        """By learner. A gradebook should hold nothing for the others."""

    @abstractmethod
    def form(self, data: QueryDict | None) -> ChoiceForm | None:
        """None if there is nothing to choose."""

    def goal_for(self, learner: Learner, *, is_earned: bool) -> str:
        """Tells a learner what earns the grade, if that is a goal."""
        return ""


def source_of(course: Course, kind: str, activity_id: int, choice: Choice) -> ResultSource | None:
    """None if the activity has been deleted."""
    source: type[ResultSource] = import_string(registry.RESULT_SOURCES[kind])
    return source.find(course, activity_id, choice)


def results_changed(
    course: Course, kind: str, learner_ids: Collection[int], activity_id: int | None = None
) -> None:
    """Call it in the transaction of the change, after it. With no ID, any activity of the kind."""
    if learner_ids:
        registry.call(registry.Hook.RESULTS_CHANGED, course, kind, learner_ids, activity_id)
