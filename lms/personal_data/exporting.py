"""Gathers everything that is stored about a learner."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from lms import registry
from lms.lti.models.grades import Grade
from lms.lti.models.launches import Membership, Person
from lms.models import Learner
from lms.models.acts import Act, Actor
from lms.models.imports import Alias
from lms.models.invitations import Invitation
from lms.personal_data.tables import Table, sections
from lms.registry import Hook

TABLES = {
    "learner": Table(Learner, "pk", omit=["id", "told_apart_by"]),
    # A password's hash and a link's token open doors, and an export may be passed on.
    "account": Table(User, "enrolments", omit=["id", "password"]),
    "groups": Table(Learner.groups.through, names={"name": "group__name"}, omit=["id"]),
    "aliases": Table(Alias, omit=["id"]),
    "invitations": Table(Invitation, omit=["id", "token"]),
    "lms_identities": Table(
        Person,
        "user__enrolments",
        names={"lms": "platform__name", "issuer": "platform__issuer"},
        omit=["id"],
    ),
    "lms_roles": Table(
        Membership,
        "person__user__enrolments",
        names={"course": "context__course__slug"},
        omit=["id"],
    ),
    "lms_grades": Table(
        Grade,
        names={
            "activity": "column__kind",
            "activity_id": "column__activity_id",
            "line_item": "column__url",
        },
        omit=["id"],
    ),
    "log": Table(Act, omit=["id", "actor", "course"]),
    "account_log": Table(Act, "account__enrolments", omit=["id", "actor", "course", "marks"]),
}


def export(learner: Learner, by: Actor) -> dict[str, Any]:
    course = learner.course
    found: dict[str, Any] = sections(TABLES, learner)
    for name in ("learner", "account"):
        found[name] = next(iter(found[name]), None)
    # Whoever may export this course may know nothing of the others.
    found["lms_roles"] = [row for row in found["lms_roles"] if row["course"] == course.slug]
    for more in registry.call(Hook.EXPORT_LEARNER, learner):
        found |= more
    Act.objects.record(Act.Kind.EXPORT, by, course, learner=learner)
    return {"exported_at": timezone.now().isoformat(), "course": course.slug, **found}
