"""The game and the texts, as things that an LMS links to."""

from django.urls import reverse

from comprehension.copying import copy_text
from comprehension.models import Sentence
from lms.activities import Activity, ActivityKind
from lms.models import Course, Learner


def _game(course: Course) -> list[Activity]:
    return [
        Activity(
            "game",
            0,
            "Guessing game",
            teachers_path=reverse("understanding", args=[course.slug]),
            learners_path=reverse("play", args=[course.slug]),
            obstacle="" if _is_playable(course) else "It needs a published text",
        )
    ]


def _is_playable(course: Course) -> bool:
    return Sentence.objects.playable_in(course).exists()


def _why_no_game(_: int, learner: Learner) -> str:
    if _is_playable(learner.course):
        return ""
    return "Your teacher has not published any sentences to play yet."


def _texts(course: Course) -> list[Activity]:
    return [
        Activity(
            "text",
            text.pk,
            text.title,
            teachers_path=text.get_absolute_url(),
            learners_path=reverse("read", args=[course.slug, text.pk]),
            obstacle="" if text.is_published else "Not published",
        )
        for text in course.texts.all()
    ]


def _why_no_text(text_id: int, learner: Learner) -> str:
    if learner.course.texts.filter(pk=text_id, is_published=True).exists():
        return ""
    return "Your teacher has not published this text yet, or has withdrawn it."


GAME = ActivityKind(
    position=1,
    heading="The game",
    in_course=_game,
    why_closed=_why_no_game,
    copy=lambda game_id, course: game_id,
    needs=lambda course: [("text", pk) for pk in course.texts.values_list("pk", flat=True)],
)
TEXT = ActivityKind(
    position=2,
    heading="Texts to read",
    in_course=_texts,
    why_closed=_why_no_text,
    copy=copy_text,
    maker=("Add a text", "text-new"),
)
