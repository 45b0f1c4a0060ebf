"""How far the grades have come, in a teacher's words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from lms.lti.models.grades import Column, Grade, Outage
from lms.lti.models.launches import Context
from lms.lti.models.links import Link
from lms.lti.models.platforms import Platform, Product
from lms.models import Course
from lms.results import ResultSource

_State = Grade.State
LISTS = {
    "refused": ("Refused", Q(state=_State.REFUSED)),
    "waiting": ("On the way", Q(state__in=Grade.UNDER_WAY)),
    "unmatched": ("Not in the LMS", Q(state=_State.UNMATCHED)),
    "sent": ("In the gradebook", Q(state=_State.SENT, score__isnull=False)),
}
_UNMATCHED = (
    "It goes once they open the course from the LMS. If they then appear twice in your class, "
    "merge the two."
)


class Told(NamedTuple):
    grade: Grade
    title: str
    tone: str  # The class of its tag.
    cause: str = ""
    next_try: datetime | None = None

    @property
    def can_resend(self) -> bool:
        return self.grade.state in (_State.SENT, _State.REFUSED) or bool(self.next_try)


@dataclass(frozen=True)
class Activity:
    column: Column
    source: ResultSource
    links: list[Link]
    counts: dict[str, int]  # By the names of `LISTS`.


def has_lms(course: Course) -> bool:
    return Context.objects.filter(course=course).exists()


def activities(context: Context, columns: QuerySet[Column]) -> list[Activity]:
    counts = Grade.objects.filter(column__in=columns).values("column")
    tallies = counts.annotate(**{name: Count("pk", filter=q) for name, (_, q) in LISTS.items()})
    by_column: dict[int, Any] = {row["column"]: row for row in tallies}
    links = list(context.links.order_by("pk"))
    found = []
    for column in columns.order_by("pk"):
        column.context = context
        if source := column.source():
            activity = (column.kind, column.activity_id)
            own = [link for link in links if (link.kind, link.activity_id) == activity]
            tally = {name: by_column.get(column.pk, {}).get(name, 0) for name in LISTS}
            found.append(Activity(column, source, own, tally))
    return found


def outage_of(context: Context) -> Outage | None:
    """Only while it holds up a grade of this course."""
    waiting = Grade.objects.filter(column__context=context, state__in=Grade.UNDER_WAY)
    outage = Outage.objects.filter(platform=context.deployment.platform_id).first()
    return outage if outage and waiting.exists() else None


def tell(grade: Grade, platform: Platform) -> Told:
    is_clearing = grade.score is None
    if grade.state == _State.UNMATCHED:
        return Told(grade, "Not in the LMS", "close", _UNMATCHED)
    if grade.state == _State.SENT and is_clearing and platform.product == Product.OPEN_EDX:
        return Told(grade, "Withdrawn", "close", "Open edX keeps a grade. Reset it there too.")
    if grade.state == _State.SENT:
        return Told(grade, "Cleared", "") if is_clearing else Told(grade, "Sent", "correct")
    if grade.state == _State.REFUSED:
        kept = f" It still has {grade.held[0]:g} out of {grade.held[1]:g}." if grade.held else ""
        return Told(grade, "Refused", "wrong", grade.cause + kept)
    if grade.state == _State.WAITING and grade.cause:
        return Told(
            grade, "Will try again", "close", grade.cause, max(grade.due_at, timezone.now())
        )
    return Told(grade, "Being cleared" if is_clearing else "On the way", "")
