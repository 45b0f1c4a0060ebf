"""Makes invitation links."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lms.models import Course, Group, Learner
from lms.models.invitations import Invitation, InvitationQuerySet


def invite_class(course: Course, group: Group | None, days: int, places: int) -> Invitation:
    return course.invitations.create(group=group, places=places, expires_at=_after(days))


def without_account(learners: QuerySet[Learner]) -> QuerySet[Learner]:
    """Those whom a personal link is for. No real person takes over a simulated learner."""
    return learners.filter(user=None, is_active=True, is_simulated=False)


@transaction.atomic
def invite_personally(learners: QuerySet[Learner], days: int) -> int:
    """Gives a link to each who needs one, and counts them. One that still works is kept."""
    waiting = list(without_account(learners).select_for_update(of=["self"]).order_by("pk"))
    invited = set(personal_links(learners).open().values_list("learner", flat=True))
    links = [
        Invitation(course_id=learner.course_id, learner=learner, expires_at=_after(days))
        for learner in waiting
        if learner.pk not in invited
    ]
    return len(Invitation.objects.bulk_create(links))


def personal_links(learners: QuerySet[Learner]) -> InvitationQuerySet:
    return Invitation.objects.filter(learner__in=learners.values("pk"))


def latest_links(learners: QuerySet[Learner]) -> dict[int | None, Invitation]:
    """By learner, the newest of their personal links."""
    return {link.learner_id: link for link in personal_links(learners).order_by("pk")}


def _after(days: int) -> datetime:
    return timezone.now() + timedelta(days=days)
