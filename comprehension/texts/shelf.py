"""Adds, publishes, withdraws and deletes a course's texts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q, RestrictedError
from django.utils.text import Truncator

from comprehension.engine.prose import as_written
from comprehension.models import Sentence, Text
from comprehension.texts import editions
from comprehension.texts.preparing import request_links
from comprehension.texts.registration import LINK_JOB
from lms.jobs import newest_job
from lms.models import Course

_LONGEST_TITLE = 200
UNFINISHED = Q(links="") | ~Q(doubt="")


def add(course: Course, title: str, sentences: Sequence[Sentence]) -> tuple[Text, bool]:
    """The unpublished text and True, or False with the text that already has these words."""
    with editions.editing(course):
        if twin := _twin(course, sentences):
            # Pasting it again with a translation is the quickest cure for having none.
            is_in_use = twin.sentences.filter(~Q(english="") | Q(hits__isnull=False)).exists()
            if is_in_use or not any(sentence.english for sentence in sentences):
                return twin, False
            title = title or twin.title
            delete(twin)
        title = title or Truncator(as_written(sentences[0].foreign)).words(6)
        text = course.texts.create(title=title[:_LONGEST_TITLE], is_published=False)
        for sentence in sentences:
            sentence.text = text
        editions.create(course, sentences)
        link_the_rest(text)
    return text, True


def link_the_rest(text: Text) -> None:
    """It also takes up whatever a failed job has left."""
    request_links(text, text.sentences.filter(Q(links="") | Q(awaits_links=True)))


def mark_checked(text: Text) -> None:
    with editions.editing(text.course):
        text.sentences.exclude(doubt="").update(doubt="")
        Text.objects.filter(pk=text.pk).touch()


def publish(text: Text, *, anyway: bool = False) -> bool:
    """False if it has unfinished or unchecked sentences, and so the teacher must be asked."""
    with editions.editing(text.course):
        if (job := newest_job(text.course, LINK_JOB, text.pk)) and job.is_active:
            raise ValidationError("Its words are still being linked. Publish it once they are.")
        if not text.sentences.filter(is_playable=True).exists():
            raise ValidationError("It needs at least one sentence with a translation and links.")
        is_unfinished = text.sentences.filter(UNFINISHED).exists()
        if is_unfinished and not (anyway or text.is_published):
            return False
        change(text, is_published=True)
    return True


def withdraw(text: Text) -> None:
    change(text, is_published=False)


def change(text: Text, **fields: object) -> None:
    with editions.editing(text.course):
        Text.objects.filter(pk=text.pk).update(**fields)
        text.sentences.all().touch()  # Each is shown with its text's title and state.


def delete(text: Text) -> None:
    try:
        with editions.editing(text.course):
            text.delete()
    except RestrictedError as error:
        raise ValidationError("Learners have played this text. Withdraw it instead.") from error


def _twin(course: Course, sentences: Sequence[Sentence]) -> Text | None:
    stored: dict[int, list[str]] = defaultdict(list)
    for text, foreign in Sentence.objects.filter(text__course=course).values_list(
        "text", "foreign"
    ):
        stored[text].append(foreign)
    wanted = _unspaced(sentence.foreign for sentence in sentences)
    return course.texts.filter(pk__in=[t for t in stored if _unspaced(stored[t]) == wanted]).first()


def _unspaced(sentences: Iterable[str]) -> str:
    return "".join(sentences).replace(" ", "")
