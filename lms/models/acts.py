"""The log of sensitive acts. It points at a learner and never copies their name."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

from lms.models.courses import Course, Learner
from lms.models.keys import ApiKey

# None is a command, or the site itself.
Actor = User | ApiKey | None


def user_in(by: Actor) -> User | None:
    return by if isinstance(by, User) else None


class ActQuerySet(models.QuerySet["Act"]):
    def record(
        self,
        kind: "Act.Kind",
        by: Actor,
        course: Course | None = None,
        *,
        learner: Learner | None = None,
        account: User | None = None,
        about: str = "",
    ) -> None:
        Act.of(kind, by, course, learner=learner, account=account, about=about).save()


class Act(models.Model):
    class Kind(models.TextChoices):
        MARK = "mark", "Mark changed"
        RELEASE = "release", "Mark released"
        WITHDRAWAL = "withdrawal", "Release withdrawn"
        PASSWORD_RESET = "password reset", "Password reset"
        EXPORT = "export", "Learner exported"
        ERASURE = "erasure", "Learner erased"
        COURSE_DELETION = "course deletion", "Course deleted"
        NEW_TERM = "new term", "New term started"

    kind = models.CharField("act", max_length=20, choices=Kind)
    created_at = models.DateTimeField("when", auto_now_add=True)
    # The actor and the course are named in words, which outlast their rows.
    actor = models.TextField("by")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    course = models.SlugField(blank=True)
    learner = models.ForeignKey(Learner, null=True, on_delete=models.SET_NULL, related_name="+")
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    about = models.TextField(blank=True)  # Such as the assignment.
    marks = models.TextField(blank=True)  # They are the learner's, so an erasure blanks them.

    objects = ActQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name = "sensitive act"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Act {self.pk}: {self.get_kind_display()}"

    @classmethod
    def of(cls, kind: Kind, by: Actor, course: Course | None, **details: object) -> "Act":
        if isinstance(by, ApiKey):
            actor = f"API key “{by.name}” ({by.prefix})"
        elif by:
            name = by.get_full_name()  # An account from an LMS has a username that says nothing.
            actor = f"{name} ({by.username})" if name else by.username
        else:
            actor = "A command"
        slug = course.slug if course else ""
        return cls(kind=kind, actor=actor, user=user_in(by), course=slug, **details)
