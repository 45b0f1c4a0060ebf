import re
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from essays.engine.size import MAX_ESSAY_CHARACTERS, why_too_long
from essays.models.scales import Scale
from lms.models import Course
from lms.models.courses import validate_language
from lms.models.tracking import Tracked, TrackedQuerySet

MOST_WORDS = 10_000
ENGLISH = r"^eng?(-|$)"
MARKED_BY_HAND = (
    "The models are for English, so an assignment in another language is marked by hand. "
    "Its essays get no score, standing or flag."
)


def validate_year(moment: datetime) -> None:
    if not 2000 <= moment.year <= 2100:
        raise ValidationError("Give a year from 2000 to 2100.")


def check_order(opens_at: datetime | None, due_at: datetime | None) -> None:
    if opens_at and due_at and due_at <= opens_at:
        raise ValidationError({"due_at": "The due date must come after the opening date."})


class Assignment(Tracked):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="assignments")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    prompt = models.TextField(blank=True)
    language = models.CharField(
        max_length=20,
        default="en",
        validators=[validate_language],
        help_text=f"The code of the language that the essays are in. {MARKED_BY_HAND}",
    )
    scale = models.ForeignKey(Scale, on_delete=models.PROTECT, related_name="assignments")
    is_written_here = models.BooleanField(
        "learners write it on this site",
        default=False,
        help_text="Turn this off if the essays come from your LMS or from files. Learners then "
        "see it only once their essay is here.",
    )
    min_words = models.PositiveIntegerField("fewest words", null=True, blank=True)
    max_words = models.PositiveIntegerField("most words", null=True, blank=True)
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    due_at = models.DateTimeField("due", null=True, blank=True)
    accepts_late = models.BooleanField("accept late work", default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["course", "slug"], name="one_assignment_per_slug")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.course.slug, self.slug])

    def clean(self) -> None:
        if why_too_long(self.prompt):
            raise ValidationError({"prompt": f"Use at most {MAX_ESSAY_CHARACTERS:,} characters."})
        if self.scale_id and self.course_id and self.course not in self.scale.courses.all():
            raise ValidationError({"scale": "Share this scale with the course first."})
        if self.min_words and self.max_words and self.max_words < self.min_words:
            raise ValidationError({"max_words": "This must not be below the fewest words."})
        check_order(self.opens_at, self.due_at)

    @property
    def marked_by_hand(self) -> bool:
        return not re.match(ENGLISH, self.language)

    @property
    def note(self) -> str:
        return MARKED_BY_HAND if self.marked_by_hand else ""
