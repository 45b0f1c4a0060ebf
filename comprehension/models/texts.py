from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from comprehension.engine.bitext import MAX_TOKENS, BadSentence, Bitext
from lms.models import Course
from lms.models.tracking import Tracked, TrackedQuerySet

MAX_SENTENCE_LENGTH = 1000


def fits(tokens: Sequence[str]) -> bool:
    """Are they few and short enough for one side of a sentence?"""
    return len(tokens) <= MAX_TOKENS and len(" ".join(tokens)) <= MAX_SENTENCE_LENGTH


class Text(Tracked):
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

    objects = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("text", args=[self.course.slug, self.pk])


class SentenceQuerySet(TrackedQuerySet["Sentence"]):
    def unmarked(self) -> Self:
        """Those with guesses that were marked by an earlier edition."""
        return self.filter(marked_edition__lt=models.F("edition"))

    def playable_in(self, course: Course) -> Self:
        return self.filter(text__course=course, text__is_published=True, is_playable=True)


class Wording(NamedTuple):
    foreign: str
    english: str
    links: str


class Doubt(models.TextChoices):
    """Why the teacher should look at a sentence. Saving it clears the doubt."""

    DRAFTED = "drafted", "Drafted by a model"
    PAIRED = "paired", "Check the pairing"
    CUT = "cut", "Cut for length"
    UNLIKE = "unlike", "May not match"
    HEADER = "header", "May be the table's header"


class Sentence(Tracked):
    text = models.ForeignKey(Text, on_delete=models.CASCADE, related_name="sentences")
    foreign = models.CharField(
        max_length=MAX_SENTENCE_LENGTH, help_text="Put spaces around punctuation."
    )
    english = models.CharField(max_length=MAX_SENTENCE_LENGTH, blank=True)
    links = models.CharField(
        max_length=4 * MAX_SENTENCE_LENGTH,
        blank=True,
        help_text="Pairs such as 2-3: foreign token 2 means English token 3, counting from 0.",
    )
    # The course's synonyms that apply here, by foreign token: {"2": ["begin"]}.
    synonyms = models.JSONField(default=dict, editable=False)
    is_playable = models.BooleanField("playable", default=False, editable=False)
    starts_paragraph = models.BooleanField(default=False)
    doubt = models.CharField(max_length=10, choices=Doubt, blank=True, editable=False)
    awaits_links = models.BooleanField(default=False, editable=False)
    # The places of the foreign and the English tokens that await links, if not all of them do.
    added_tokens = models.JSONField(default=list, editable=False)
    # Only a split numbers a text's sentences. Those without a number follow, oldest first.
    place = models.PositiveIntegerField(null=True, editable=False)
    # It rises whenever the words, the links or the synonyms change.
    edition = models.PositiveIntegerField(default=0, editable=False)
    # The edition that all past guesses have been marked by.
    marked_edition = models.PositiveIntegerField(default=0, editable=False)
    # The wording of each earlier edition, by its number. A HIT keeps the one that it was played in.
    earlier = models.JSONField(default=dict, editable=False)

    objects = SentenceQuerySet.as_manager()

    class Meta:
        ordering = ["text_id", models.F("place").asc(nulls_last=True), "pk"]

    def __str__(self) -> str:
        return self.foreign

    def get_absolute_url(self) -> str:
        return reverse("sentence", args=[self.text.course.slug, self.pk])

    def clean(self) -> None:
        try:
            self.is_playable = bool(Bitext(*self.wording).boxes)
        except BadSentence as problem:
            raise ValidationError(str(problem)) from problem

    @property
    def wording(self) -> Wording:
        return Wording(self.foreign, self.english, self.links)

    def following(self) -> "Sentence | None":
        after = dict(pairwise(self.text.sentences.values_list("pk", flat=True)))
        return self.text.sentences.filter(pk=after.get(self.pk, 0)).first()

    def wording_in(self, edition: int) -> Wording:
        return Wording(*self.earlier.get(str(edition), self.wording))

    @cached_property
    def bitext(self) -> Bitext:
        synonyms = tuple((int(token), tuple(words)) for token, words in self.synonyms.items())
        return _parsed(self.wording, synonyms)


@lru_cache(maxsize=1_000)
def _parsed(wording: Wording, synonyms: tuple[tuple[int, tuple[str, ...]], ...]) -> Bitext:
    """Once for a whole class, so nobody may change it."""
    return Bitext(*wording, dict(synonyms))


class Synonym(models.Model):
    """Another right answer, wherever the course gives a foreign word this reference."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="synonyms")
    foreign = models.TextField()
    reference = models.TextField()
    english = models.TextField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "foreign", "reference", "english"], name="one_of_each_synonym"
            )
        ]

    def __str__(self) -> str:
        return f"{self.foreign}: {self.english}"
