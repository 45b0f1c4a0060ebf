import secrets

from django.conf import settings
from django.db import models

from lms.lti.models.launches import Context
from lms.lti.models.platforms import LONGEST_URL, Platform

LONGEST_RETURN_URL = 4 * LONGEST_URL  # Canvas puts a token in it.


def new_secret() -> str:
    return secrets.token_hex(16)


class Ticket(models.Model):
    """What a deep link's parameter stands for. It outlives its course, whose copies carry it."""

    secret = models.CharField(max_length=32, unique=True, default=new_secret)
    platform = models.ForeignKey(Platform, on_delete=models.CASCADE, related_name="+")
    context = models.ForeignKey(
        Context, null=True, on_delete=models.SET_NULL, related_name="tickets"
    )
    kind = models.CharField(max_length=20)
    activity_id = models.PositiveBigIntegerField()
    origin = models.PositiveBigIntegerField()  # As in `Clone`.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["context", "kind", "activity_id"], name="one_ticket_per_activity"
            )
        ]

    def __str__(self) -> str:
        return f"Ticket {self.pk}"


class Clone(models.Model):
    """An activity that came with a course copy. It stays when a teacher deletes the activity."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="clones")
    kind = models.CharField(max_length=20)
    activity_id = models.PositiveBigIntegerField()
    # The same in all copies of copies: the first activity's ID or, for a game, its context's.
    origin = models.PositiveBigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["context", "kind", "origin"], name="each_clone_once")
        ]

    def __str__(self) -> str:
        return f"Clone {self.pk}"


class Link(models.Model):
    """A place in an LMS's course that opens one activity or, with no kind, the whole course."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="links")
    external_id = models.CharField("resource link ID", max_length=255)
    title = models.CharField(max_length=255, blank=True)
    kind = models.CharField(max_length=20, blank=True)  # One of `registry.ACTIVITY_KINDS`.
    activity_id = models.PositiveBigIntegerField(default=0)  # A course has one game: 0.
    line_item_url = models.URLField(max_length=LONGEST_URL, blank=True)
    # The parameter that has been dealt with. Until it changes, a teacher's own choice stands.
    parameter = models.CharField(max_length=64, blank=True, editable=False)
    # Why the link's newest parameter leads nowhere, for the teacher.
    fault = models.CharField(max_length=255, blank=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["context", "external_id"], name="each_link_once")
        ]

    def __str__(self) -> str:
        return self.title or self.kind or self.external_id


class Picker(models.Model):
    """One deep-linking request, while the teacher chooses."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="pickers")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    return_url = models.URLField(max_length=LONGEST_RETURN_URL)
    data = models.TextField(blank=True)  # As JSON, since it goes back exactly as it came.
    accepts_links = models.BooleanField()
    accepts_multiple = models.BooleanField()
    accepts_line_items = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Picker {self.pk}"
