import re

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from essays.engine.parsing import MAX_ESSAY_CHARACTERS, why_too_long
from essays.models.scales import Scale
from lms.models import Course
from lms.models.courses import validate_language

ENGLISH = r"^eng?(-|$)"
MARKED_BY_HAND = (
    "The models are for English, so an assignment in another language is marked by hand. "
    "Its essays get no score, standing or flag."
)


class Assignment(models.Model):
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
    created_at = models.DateTimeField(auto_now_add=True)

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

    @property
    def marked_by_hand(self) -> bool:
        return not re.match(ENGLISH, self.language)

    @property
    def note(self) -> str:
        return MARKED_BY_HAND if self.marked_by_hand else ""
