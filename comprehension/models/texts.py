from functools import cached_property
from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from comprehension.engine.bitext import BadSentence, Bitext
from lms.models import Course

MAX_SENTENCE_LENGTH = 1000


class Text(models.Model):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="texts")
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(
        "published", default=True, help_text="Learners meet a text only while it is published."
    )
    target = models.PositiveSmallIntegerField(
        "target for comprehension",
        default=85,
        validators=[MinValueValidator(50), MaxValueValidator(99)],
        help_text="The percentage of its words that each learner should understand as they read.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def playable_in(self, course: Course) -> Self:
        return self.filter(text__course=course, text__is_published=True, is_playable=True)


class Sentence(models.Model):
    text = models.ForeignKey(Text, on_delete=models.CASCADE, related_name="sentences")
    foreign = models.CharField(
        max_length=MAX_SENTENCE_LENGTH, help_text="Put spaces around punctuation."
    )
    english = models.CharField(max_length=MAX_SENTENCE_LENGTH)
    links = models.CharField(
        max_length=4 * MAX_SENTENCE_LENGTH,
        blank=True,
        help_text="Pairs such as 2-3: foreign token 2 means English token 3, counting from 0.",
    )
    # More English words that count as right, by foreign token: {"2": ["begin"]}.
    synonyms = models.JSONField(default=dict, editable=False)
    is_playable = models.BooleanField("playable", default=False, editable=False)

    objects = SentenceQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.foreign

    def clean(self) -> None:
        try:
            self.is_playable = bool(Bitext(self.foreign, self.english, self.links).boxes)
        except BadSentence as problem:
            raise ValidationError(str(problem)) from problem

    @cached_property
    def bitext(self) -> Bitext:
        synonyms = {int(token): words for token, words in self.synonyms.items()}
        return Bitext(self.foreign, self.english, self.links, synonyms)
