"""A learner reads a text page by page. Each is mixed when it is opened, and then stays put."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Length
from django.utils import timezone

from comprehension.engine.adaptation import caution
from comprehension.models import Sentence, Text
from comprehension.models.reading import Click, Reading
from comprehension.predictions import usable_version
from comprehension.reading.plans import Plan, plan_for
from lms.locks import lock_learners
from lms.models import Learner, ModelVersion
from lms.results import results_changed

# About ninety words: few enough to mix at once, and for clicks to bear on the next page.
CHARACTERS_A_PAGE = 550
_PAGES_RECALLED = 10


def pages_of(text: Text) -> list[list[int]]:
    """The IDs of each page's sentences. The pages are about equally long."""
    lengths = list(text.sentences.values_list("pk", Length("foreign")))
    total = sum(length for _, length in lengths)
    count, done = -(-total // CHARACTERS_A_PAGE), 0
    pages: dict[int, list[int]] = {}
    for pk, length in lengths:
        pages.setdefault((done + length // 2) * count // total, []).append(pk)
        done += length
    return list(pages.values())


def bookmark(learner: Learner, text: Text, count: int) -> int:
    """Where they left off. After the last page comes the first again."""
    if last := learner.readings.filter(text=text).order_by("pk").last():
        wanted = last.page + bool(last.finished_at)
        return wanted if wanted <= count else 1
    return 1


def open_page(
    learner: Learner,
    text: Text,
    page: int,
    sentences: Sequence[Sentence],
    target: int | None = None,
) -> Reading:
    """The page as they left it. It is mixed afresh once it is finished, or has been edited."""
    if reading := _unfinished(learner, text, page, sentences, target):
        return reading
    reading = _afresh(learner, text, page, sentences, target)
    with transaction.atomic():
        lock_learners(learner.pk)  # A second tab gets the same page.
        if first := _unfinished(learner, text, page, sentences, target):
            return first
        reading.save()
    return reading


def look_at(
    learner: Learner, text: Text, page: int, sentences: Sequence[Sentence], target: int | None
) -> Reading:
    """What `open_page` would give now, unsaved if it is new."""
    asked = learner, text, page, sentences, target
    return _unfinished(*asked) or _afresh(*asked)


def preview(learner: Learner | None, text: Text, sentences: Sequence[Sentence]) -> Plan:
    """As it would be mixed if they opened it afresh now. Nothing of theirs is stored."""
    newcomer = Learner(pk=0, course=text.course)  # No row has this key, so it has no history.
    return _mix(usable_version(text.course), learner or newcomer, sentences, text.target)


def reveal(reading: Reading, place: int, token: int) -> tuple[Sentence, int]:
    """Record a click on a foreign word. Returns its sentence and the number of its phrase."""
    pk, edition, kept = reading.plan[place] if 0 <= place < len(reading.plan) else (0, 0, [])
    sentence = reading.text.sentences.filter(pk=pk, edition=edition).first()
    number = sentence.bitext.phrase_of.get(token) if sentence and kept else None
    if sentence is None or number is None or number not in kept:
        raise ValidationError("That is not a foreign word of this page as it stands now.")
    bitext = sentence.bitext
    clicks = (
        Click(
            reading=reading,
            place=place,
            token=box,
            foreign=bitext.foreign[box],
            reference=bitext.reference(box),
        )
        for box in bitext.phrases[number].boxes
    )
    Click.objects.bulk_create(clicks, ignore_conflicts=True)
    return sentence, number


@transaction.atomic
def finish(reading: Reading) -> None:
    if Reading.objects.filter(pk=reading.pk, finished_at=None).update(finished_at=timezone.now()):
        results_changed(reading.learner.course, "text", [reading.learner_id], reading.text_id)


def _afresh(
    learner: Learner, text: Text, page: int, sentences: Sequence[Sentence], target: int | None
) -> Reading:
    version = usable_version(learner.course)
    plan = _mix(version, learner, sentences, target or text.target)
    return Reading(
        learner=learner,
        text=text,
        page=page,
        target=target,
        plan=[[s.pk, s.edition, kept] for s, kept in zip(sentences, plan.kept, strict=True)],
        words=plan.word_count,
        foreign_words=plan.foreign_words,
        expected_misses=plan.expected_misses,
        model_version=version.number if version else None,
    )


def _mix(
    version: ModelVersion | None, learner: Learner, sentences: Sequence[Sentence], target: int
) -> Plan:
    return plan_for(version, learner, sentences, target / 100, _caution(learner))


def _unfinished(
    learner: Learner, text: Text, page: int, sentences: Sequence[Sentence], target: int | None
) -> Reading | None:
    """The page that they have open, unless it has been edited or another target is asked for."""
    last = learner.readings.filter(text=text, page=page).order_by("pk").last()
    editions = [[sentence.pk, sentence.edition] for sentence in sentences]
    is_current = last and not last.finished_at and [row[:2] for row in last.plan] == editions
    return last if last and is_current and target in (None, last.target or text.target) else None


def _caution(learner: Learner) -> float:
    finished = learner.readings.filter(finished_at__isnull=False).order_by("-pk")
    recent = finished.annotate(clicked=Count("clicks")).values_list("clicked", "expected_misses")
    pages = recent[:_PAGES_RECALLED]
    return caution(sum(clicks for clicks, _ in pages), sum(expected for _, expected in pages))
