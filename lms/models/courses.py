from collections import Counter
from functools import cache
from typing import Any, Self
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.contenttypes.fields import GenericRelation
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse

from lms.models.tracking import Tracked, TrackedQuerySet
from lms.models.versions import Predictor
from lms.queries import prepared

validate_language = RegexValidator(
    r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", "Give a language code such as de or pt-BR."
)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("Give a time zone such as Europe/Berlin.")


class CourseQuerySet(TrackedQuerySet["Course"]):
    def taught_by(self, user: User | AnonymousUser) -> Self:
        """The courses whose dashboards the user may read."""
        if user.is_staff and user.has_perms(["lms.view_course", "lms.view_learner"]):
            return self.all()
        return self.instructed_by(user)

    def instructed_by(self, user: User | AnonymousUser) -> Self:
        return self.filter(instructors=user) if isinstance(user, User) else self.none()


class Course(Tracked):
    slug = models.SlugField(unique=True, help_text="Names the course in addresses and commands.")
    title = models.CharField(max_length=200)
    language = models.CharField(
        max_length=20,
        validators=[validate_language],
        help_text="The code of the language that the class reads, such as de.",
    )
    time_zone = models.CharField(
        max_length=64,
        blank=True,
        validators=[validate_time_zone],
        help_text="For due dates and other times, such as Europe/Berlin. Blank: the site's own.",
    )
    instructors = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="courses_taught"
    )
    is_sample = models.BooleanField(default=False, editable=False)
    # An earlier term. Its work can be read, exported and erased, and nothing else.
    archived_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    predictors = GenericRelation(Predictor)

    objects = CourseQuerySet.as_manager()

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.slug])

    @property
    def has_simulated_learners(self) -> bool:
        return bool(_simulated(self.pk))


class Group(Tracked):
    """Some of a course's learners, such as one of two classes."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="groups")
    name = models.CharField(max_length=200)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "name"],
                name="one_group_per_name",
                violation_error_message="The course already has a group with this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name


def shown_name(name: str, external_id: str, told_apart_by: str) -> str:
    return f"{name} ({told_apart_by})" if told_apart_by else name or external_id


class LearnerQuerySet(TrackedQuerySet["Learner"]):
    def update(self, **changes: Any) -> int:
        if changes.get("is_active") is True:
            changes["is_past_writer"] = False
        return super().update(**changes)

    def tell_namesakes_apart(self) -> None:
        """Call it on a course's learners after changing names other than by `save`."""
        fields = (
            "name",
            "is_active",
            "told_apart_by",
            "pk",
            "email",
            # The user name of an LMS's account is random, and would tell a teacher nothing.
            models.Case(models.When(user__lti_person=None, then="user__username")),
            "external_id",
        )
        rows = list(self.order_by("pk").values_list(*fields))
        holders = Counter(name.casefold() for name, is_active, *_ in rows if name and is_active)
        changed = []
        for name, is_active, stored, pk, *details in rows:
            has_namesake = is_active and holders[name.casefold()] > 1
            if (wanted := next(filter(None, details)) if has_namesake else "") != stored:
                changed.append(Learner(pk=pk, told_apart_by=wanted))
        Learner.objects.bulk_update(changed, ["told_apart_by"])


class Learner(Tracked):
    """One person's enrolment in one course."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="learners")
    external_id = models.CharField(
        "learner ID",
        max_length=255,
        validators=[
            RegexValidator(
                r"^\w[\w.@+:|=-]*\Z",
                "Use letters, digits and _ . @ + : | = -, and start with a letter or a digit.",
            )
        ],
        help_text="The ID that your LMS knows them by.",
    )
    name = models.CharField(max_length=200, blank=True)
    # Shown after the name, while someone else in the class has it too.
    told_apart_by = models.CharField(max_length=255, blank=True, editable=False)
    email = models.EmailField(blank=True)
    groups = models.ManyToManyField(Group, blank=True, related_name="learners")
    is_active = models.BooleanField(
        "in the class",
        default=True,
        help_text="Someone who has left cannot open the course. Their work is kept.",
    )
    first_language = models.CharField(
        max_length=50,
        blank=True,
        help_text="Optional, such as Spanish. It is used only to report whether essay scores are "
        "fair to each group. No model learns from it.",
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        blank=True,
        on_delete=models.SET_NULL,
        related_name="enrolments",
        help_text="The account that they sign in with, if they use this site directly.",
    )
    # They came with past essays, and have never been in the class.
    is_past_writer = models.BooleanField(default=False, editable=False)
    is_simulated = models.BooleanField("simulated", default=False, editable=False)
    # A teacher trying the course as a student. No ranking, dashboard or model counts them.
    is_trial = models.BooleanField("test student", default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = LearnerQuerySet.as_manager()

    class Meta:
        ordering = ["name", "external_id"]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "external_id"],
                name="one_learner_per_id",
                violation_error_message="The course already has a learner with this ID.",
            ),
            models.UniqueConstraint(fields=["course", "user"], name="one_enrolment_per_user"),
        ]

    def __str__(self) -> str:
        return shown_name(self.name, self.external_id, self.told_apart_by)

    def save(self, **options: Any) -> None:
        self.is_past_writer &= not self.is_active
        super().save(**options)
        affected = models.Q(name__iexact=self.name) | ~models.Q(told_apart_by="")
        Learner.objects.filter(affected, course=self.course_id).tell_namesakes_apart()

    def get_absolute_url(self) -> str:
        return reverse("learner", args=[self.course.slug, self.external_id])


@prepared
def _simulated(course: int) -> models.QuerySet[Learner, int]:
    simulated = Learner.objects.filter(course=course, is_simulated=True)
    return simulated.order_by().values_list("pk", flat=True)[:1]
