"""Makes a course's teachers and learners follow what its LMS says, in a launch or a roster."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from lms import names
from lms.locks import lock_course
from lms.lti.launching.identities import escaped_id, learner_id, people_for, pseudonym
from lms.lti.models.launches import Context, Membership, Person, Role
from lms.models import Course, Learner
from lms.people.learners import new_external_id

VISIT = timedelta(hours=12)  # How long a launch lets someone in for.
_LEARNING = (Role.LEARNER, Role.TEST_STUDENT)


@dataclass(frozen=True)
class Member:
    subject: str  # It must pass `claims.is_id`, and the name and email come from `claims.text`.
    role: Role
    name: str = ""
    email: str = ""


@transaction.atomic
def admit(
    context: Context, members: Iterable[Member], *, read_at: datetime | None = None
) -> dict[str, User]:
    """Gives each the rights of their role and no others. Returns the accounts, by subject.

    `Role.NONE` takes rights away, and stores nothing about a stranger. A roster gives the time
    at which its reading began, so that it cannot undo a later launch.
    """
    course = context.course
    lock_course(course)
    told = {member.subject: member for member in members}
    stored = context.memberships.filter(person__subject__in=list(told)).select_related("person")
    before = {membership.person.subject: membership for membership in stored}
    told = {
        subject: member
        for subject, member in told.items()
        if (subject in before or member.role != Role.NONE)
        and not (read_at and subject in before and before[subject].launched_since(read_at))
    }
    people = people_for(context.platform, {subject: told[subject].name for subject in told})
    teaching = {people[each].user_id for each in told if told[each].role == Role.INSTRUCTOR}
    course.instructors.remove(*{person.user_id for person in people.values()} - teaching)
    course.instructors.add(*teaching)
    for subject, membership in before.items():
        if subject in told:
            _follow_into_earlier_terms(membership, told[subject].role)
    _enrol(course, [(people[each], told[each], before.get(each)) for each in told])
    Membership.objects.bulk_create(
        [
            Membership(
                context=context,
                person=people[subject],
                role=member.role,
                launched_at=None if read_at else timezone.now(),
                launched_as="" if read_at else member.role,
            )
            for subject, member in told.items()
        ],
        update_conflicts=True,
        unique_fields=["context", "person"],
        update_fields=["role"] if read_at else ["role", "launched_at", "launched_as"],
    )
    return {subject: person.user for subject, person in people.items()}


@transaction.atomic
def dismiss_absent(context: Context, present: Collection[str], *, read_at: datetime) -> int:
    """After a complete roster, takes out those whom it does not list, and counts them.

    A roster lists neither the test student nor a manager who teaches without being enrolled.
    """
    lock_course(context.course)
    members = context.memberships.filter(role__in=[Role.INSTRUCTOR, Role.LEARNER])
    absent = [
        Member(each.person.subject, Role.NONE)
        for each in members.select_related("person")
        if each.person.subject not in present
        and not each.launched_since(read_at - VISIT if each.role == Role.INSTRUCTOR else read_at)
    ]
    admit(context, absent, read_at=read_at)
    return len(absent)


def _follow_into_earlier_terms(before: Membership, role: Role) -> None:
    """They come back too, since a Moodle teacher may only be trying the student's role."""
    if (teaches := role == Role.INSTRUCTOR) != (before.role == Role.INSTRUCTOR):
        for archive in Course.objects.filter(pk__in=before.earlier_terms):
            change = archive.instructors.add if teaches else archive.instructors.remove
            change(before.person.user_id)


def _enrol(course: Course, rows: list[tuple[Person, Member, Membership | None]]) -> None:
    accounts = [person.user_id for person, *_ in rows]
    enrolled = {each.user_id: each for each in course.learners.filter(user__in=accounts)}
    newcomers = [
        (person, member)
        for person, member, _ in rows
        if member.role in _LEARNING and person.user_id not in enrolled
    ]
    has_changed = _add(course, newcomers)
    for person, member, before in rows:
        learner = enrolled.get(person.user_id)
        if learner and (changes := _changes(learner, member, before)):
            has_changed |= bool(Learner.objects.filter(pk=learner.pk).update(**changes))
    if has_changed:
        course.learners.all().tell_namesakes_apart()


def _changes(learner: Learner, member: Member, before: Membership | None) -> dict[str, object]:
    learns = member.role in _LEARNING
    wanted: dict[str, object] = {**_details(member)}
    # Only news from the LMS moves someone in or out, so a teacher's “Has left” holds.
    if before and learns != (before.role in _LEARNING):
        wanted["is_active"] = learns
    return {field: value for field, value in wanted.items() if getattr(learner, field) != value}


def _add(course: Course, newcomers: list[tuple[Person, Member]]) -> bool:
    if not newcomers:
        return False
    ids = [make(person.subject) for person, _ in newcomers for make in (learner_id, escaped_id)]
    taken = {each.external_id: each for each in course.learners.filter(external_id__in=ids)}
    new = []
    for person, member in newcomers:
        own_id, details = learner_id(member.subject), _details(member)
        if (waiting := taken.get(own_id)) and _is_same(waiting, member):
            waiting.user_id = person.user_id
            details.setdefault("name", waiting.name or pseudonym(person))
            Learner.objects.filter(pk=waiting.pk).update(user=person.user_id, **details)
            continue
        free = (each for each in (own_id, escaped_id(member.subject)) if each not in taken)
        learner = Learner(
            course=course,
            user_id=person.user_id,
            external_id=next(free, None) or new_external_id(),
            is_trial=member.role == Role.TEST_STUDENT,
            **{"name": pseudonym(person), **details},
        )
        taken[learner.external_id] = learner
        new.append(learner)
    Learner.objects.bulk_create(new)
    return True


def _is_same(waiting: Learner, member: Member) -> bool:
    """Was this person enrolled ahead under the LMS's ID, by the API or from a file?

    Moodle's IDs are small numbers, which someone else's student number may equal by chance.
    """
    if waiting.user_id or waiting.is_simulated or member.role != Role.LEARNER:
        return False
    if not (waiting.name and member.name):
        return not member.subject.isdigit()
    return names.agree(waiting.name, member.name)


def _details(member: Member) -> dict[str, str]:
    """What the LMS left out is left as it is."""
    details = {"name": member.name[:200], "email": member.email}
    try:
        Learner._meta.get_field("email").run_validators(member.email)
    except ValidationError:
        del details["email"]
    return {field: value for field, value in details.items() if value}
