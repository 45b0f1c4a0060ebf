"""What an LMS can link to. Each app describes its kinds in `registry.ACTIVITY_KINDS`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.utils.module_loading import import_string

from lms import registry
from lms.models import Course, Learner

Key = tuple[str, int]  # A kind and an ID. A course has one game, whose ID is 0.


@dataclass(frozen=True)
class Activity:
    kind: str
    id: int
    title: str
    teachers_path: str
    learners_path: str
    obstacle: str = ""  # For a teacher: why no learner can do it yet.
    opens_at: datetime | None = None
    due_at: datetime | None = None

    @property
    def key(self) -> Key:
        return self.kind, self.id

    @property
    def value(self) -> str:
        """Names it in a form."""
        return f"{self.kind}-{self.id}"


@dataclass(frozen=True)
class ActivityKind:
    position: int
    heading: str
    in_course: Callable[[Course], list[Activity]]
    # Takes the ID. Says why this learner cannot open it now, or nothing if they can.
    why_closed: Callable[[int, Learner], str]
    # Takes the ID and another course, and gives the copy's ID. Learners' work stays behind.
    copy: Callable[[int, Course], int]
    # The course's other activities that a copy of this one needs.
    needs: Callable[[Course], list[Key]] = lambda course: []
    # The words and the URL name of the page that makes one.
    maker: tuple[str, str] | None = None


def kind_named(name: str) -> ActivityKind:
    return import_string(registry.ACTIVITY_KINDS[name])


def kinds() -> list[ActivityKind]:
    return sorted(map(kind_named, registry.ACTIVITY_KINDS), key=lambda kind: kind.position)


def find(course: Course, kind: str, activity_id: int) -> Activity | None:
    """None if the course has no such activity, as when it has been deleted."""
    listed = kind_named(kind).in_course(course) if kind in registry.ACTIVITY_KINDS else []
    return next((activity for activity in listed if activity.id == activity_id), None)
