"""Keeps the outbox in step with what each activity says that a gradebook should hold.

Whoever writes several grades locks their column first. Nothing here calls an LMS.
"""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from lms import jobs
from lms.lti.grades.addresses import same_item
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Column, Grade
from lms.lti.models.launches import Person
from lms.lti.models.links import Link
from lms.models import Course, Learner
from lms.queries import prepared
from lms.results import Result

CHECK_EVERY = timedelta(hours=1)
_WRITTEN = [*Result._fields, "learner", "state", "due_at", "faults", "cause"]
_State = Grade.State


def link_launched(link: Link) -> None:
    """Call it after each launch of a link, once the link and its context are saved."""
    context = link.context
    latest = {"resource_link": link.external_id, "list_url": context.line_items_url}
    column, is_new = context.columns.get_or_create(
        kind=link.kind, activity_id=link.activity_id, defaults=latest
    )
    changes: dict[str, object] = {
        name: value for name, value in latest.items() if value and getattr(column, name) != value
    }
    # A launch may bring what was missing. A first one brings the marks released before it.
    is_due = is_new or column.problem or not column.resource_link
    if is_due:
        changes["check_at"] = timezone.now()
    if changes:
        Column.objects.filter(pk=column.pk).update(**changes)
    if link.line_item_url and not same_item(column.url, link.line_item_url):
        # The link may have opened another activity before, which must now leave its line item.
        for other in context.columns.exclude(pk=column.pk):
            if same_item(other.url, link.line_item_url):
                move(other, "")
    if is_due:
        jobs.enqueue_unless_failing(SEND_JOB, context.course)


def note_results(
    course: Course, kind: str, learner_ids: Collection[int], activity_id: int | None = None
) -> None:
    _note(
        [c for c in _of_kind(course.pk, kind) if activity_id in (None, c.activity_id)], learner_ids
    )


def note_merge(kept: Learner) -> None:
    _note(_columns(kept.course_id), [kept.pk])


def count_unsent(course: Course) -> int:
    columns = Column.objects.live().filter(context__course=course)
    return Grade.objects.filter(column__in=columns).exclude(state=_State.SENT).count()


def forget_term(archive: Course, course: Course) -> None:
    """Last term's grades stay in the LMS as they are."""
    Grade.objects.filter(column__context__course__in=[archive, course]).delete()


@transaction.atomic
def check(column: Column) -> None:
    """Catch any change that no hook told of, and let a column with a problem try again."""
    later = timezone.now() + CHECK_EVERY
    Column.objects.filter(pk=column.pk).update(problem="", check_at=later)
    refresh(column)


@transaction.atomic
def refresh(
    column: Column, learner_ids: Collection[int] | None = None, *, afresh: bool = False
) -> bool:
    """Write down these learners' results, or everyone's. Is there anything new to send?

    `afresh` also reconsiders lasting results.
    """
    held = Column.objects.live().select_for_update(of=["self"], no_key=True)
    current = held.select_related("context__course", "context__deployment").filter(pk=column.pk)
    if (locked := current.first()) is None:
        return False
    if (source := locked.source()) is None:  # The LMS keeps the grades of a deleted activity.
        locked.delete()
        return False
    learners, rows = locked.context.course.learners.all(), locked.grades.all()
    if learner_ids is not None:
        learners = learners.filter(pk__in=learner_ids)
    people = _people(locked, learners)
    if learner_ids is not None:
        rows = rows.filter(Q(learner__in=learner_ids) | Q(person__in=people.values()))
    grades = list(rows.select_for_update(no_key=True).order_by("pk"))
    results: dict[int, Result] = {}
    if source.is_lasting and not afresh:
        results = {grade.learner_id: grade.result for grade in grades if grade.result}
    results |= source.results(learners.exclude(pk__in=results))
    absent = set(learners.filter(is_active=False).values_list("pk", flat=True))
    return _write(locked, grades, results, people, absent)


@transaction.atomic
def resend(column: Column, grades: QuerySet[Grade]) -> int:
    """Send these again at once, whatever the LMS is thought to hold."""
    if not Column.objects.live().filter(pk=column.pk).update(problem=""):
        return 0
    idle = grades.filter(column=column, state__in=[_State.WAITING, _State.SENT, _State.REFUSED])
    count = idle.update(state=_State.WAITING, due_at=timezone.now(), faults=0, cause="")
    jobs.enqueue(SEND_JOB, column.context.course)
    return count


@transaction.atomic
def move(column: Column, url: str, *, is_located: bool = False) -> None:
    """Use this line item from now on, and fill it. With none, one is looked for."""
    Column.objects.filter(pk=column.pk).update(url=url, is_located=is_located, problem="")
    column.url, column.is_located = url, is_located
    told = column.grades.filter(stamp__isnull=False)
    unknown = {"held": [], "has_attempt": False, "last_comment": "", "faults": 0, "cause": ""}
    told.filter(score=None).update(state=_State.SENT, in_doubt=False, **unknown)
    # In doubt, because it may be one that was used before.
    told.exclude(score=None).update(
        state=_State.WAITING, in_doubt=True, due_at=timezone.now(), **unknown
    )


def _columns(course: int) -> QuerySet[Column]:
    own = Column.objects.filter(context__course=course)
    return own.select_related("context__course").order_by("pk")


_of_kind = prepared(lambda course, kind: _columns(course).filter(kind=kind))


def _note(columns: Iterable[Column], learner_ids: Collection[int]) -> None:
    graded = filter(_is_graded, columns)
    if news := [column for column in graded if refresh(column, learner_ids)]:
        jobs.enqueue(SEND_JOB, news[0].context.course)


def _is_graded(column: Column) -> bool:
    source = column.source()
    return source is not None and source.maximum is not None


def _people(column: Column, learners: QuerySet[Learner]) -> dict[int, int]:
    """Each learner's account in this LMS, if they have one."""
    known = Person.objects.filter(
        platform=column.context.deployment.platform_id, user__enrolments__in=learners
    )
    return dict(known.values_list("user__enrolments", "pk"))


def _write(
    column: Column,
    grades: list[Grade],
    results: dict[int, Result],
    people: dict[int, int],
    absent: set[int],
) -> bool:
    # A cell is known by its person, and by its learner only while there is none.
    cells = {
        (grade.person_id, None if grade.person_id else grade.learner_id): grade for grade in grades
    }
    changed, kept = [], set()
    for learner, result in results.items():
        person = people.get(learner)
        grade = cells.pop((person, None if person else learner), None)
        if grade is None and learner in absent:  # The LMS would only refuse it.
            continue
        grade = grade or Grade(column=column, learner_id=learner, person_id=person)
        kept.add(grade.pk)
        if (grade.learner_id, grade.result) != (learner, result):
            grade.learner_id = learner
            changed.append(_want(grade, result))
    for grade in cells.values():
        if grade.stamp:
            kept.add(grade.pk)
            changed += [_want(grade, None)] if grade.result else []
    if never_sent := {grade.pk for grade in grades} - kept:
        Grade.objects.filter(pk__in=never_sent).delete()
    Grade.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["pk"], update_fields=_WRITTEN
    )
    return any(grade.state == _State.WAITING for grade in changed)


def _want(grade: Grade, result: Result | None) -> Grade:
    grade.result = result
    if grade.person_id is None:
        grade.state = _State.UNMATCHED
    elif grade.state == _State.SENDING:
        pass  # Whoever records the reply sees the change.
    elif grade.is_settled:
        grade.state, grade.faults, grade.cause = _State.SENT, 0, ""
    elif grade.state != _State.WAITING:  # One that is backing off keeps its time.
        grade.state, grade.faults, grade.cause = _State.WAITING, 0, ""
        grade.due_at = timezone.now()
    return grade
