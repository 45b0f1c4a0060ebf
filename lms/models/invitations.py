"""Links by which learners join."""

from typing import Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from lms.models.courses import Course, Group, Learner

# No 0, 1, i, l or o, which are mistaken for each other when typed from paper.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"


def legible_secret(parts: int) -> str:
    """Each part has five characters, which is nearly 25 random bits."""
    return "-".join(get_random_string(5, _LEGIBLE) for _ in range(parts))


def new_token() -> str:
    return legible_secret(parts=5)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> Self:
        return self.filter(revoked_at=None, joined__lt=F("places"), expires_at__gt=timezone.now())

    def revoke(self) -> int:
        return self.open().update(revoked_at=timezone.now())


class Invitation(models.Model):
    """A class link enrols new learners. A personal link gives one `learner` an account."""

    class State(models.TextChoices):
        OPEN = "open"
        REVOKED = "revoked"
        USED_UP = "used up", "Used up"
        EXPIRED = "expired"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="invitations")
    group = models.ForeignKey(
        Group, null=True, blank=True, on_delete=models.CASCADE, related_name="invitations"
    )
    learner = models.ForeignKey(
        Learner, null=True, blank=True, on_delete=models.CASCADE, related_name="invitations"
    )
    # Not hashed, as an API key is, because teachers come back to copy or print it again.
    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    places = models.PositiveIntegerField(default=1)
    joined = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, editable=False)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        verbose_name = "invitation link"
        constraints = [
            models.CheckConstraint(
                condition=Q(learner=None) | Q(group=None, places=1), name="personal_link_for_one"
            )
        ]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def state(self) -> State:
        if self.revoked_at:
            return self.State.REVOKED
        if self.joined >= self.places:
            return self.State.USED_UP
        return self.State.OPEN if timezone.now() < self.expires_at else self.State.EXPIRED

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN
