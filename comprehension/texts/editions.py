"""The one way in which sentences are stored and changed, so that all that rests on them follows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from comprehension.apps import KIND
from comprehension.contexts import request_readings
from comprehension.engine.bitext import Bitext
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import gapped_english
from comprehension.models import Hit, Report, Sentence, Text
from comprehension.models.texts import Wording
from comprehension.texts.registration import RESCORE_JOB
from language.lexicon import bare
from lms import jobs
from lms.locks import lock_course
from lms.models import Course, Predictor

_REVISED = (
    *Wording._fields,
    *("synonyms", "is_playable", "edition", "earlier", "starts_paragraph", "doubt", "awaits_links"),
    "added_tokens",
)

Meaning = tuple[str, str]


@contextmanager
def editing(course: Course) -> Iterator[None]:
    """A transaction in which nobody else changes the course's texts. Fetch sentences inside it."""
    with transaction.atomic():
        lock_course(course)
        yield


def create(course: Course, sentences: Sequence[Sentence]) -> None:
    accepted = _accepted(course)
    for sentence in sentences:
        _derive(sentence, accepted)
    Sentence.objects.bulk_create(sentences)
    touch_texts(sentences)
    _request_openings(course, sentences)


def revise(course: Course, wordings: Mapping[Sentence, Wording]) -> None:
    """Save the sentences with these wordings, and have past guesses at them marked again."""
    accepted, changed, reworded = _accepted(course), {}, []
    for sentence, wording in wordings.items():
        before, synonyms = sentence.wording, sentence.synonyms
        sentence.foreign, sentence.english, sentence.links = wording
        _derive(sentence, accepted)
        if not sentence.awaits_links:
            sentence.added_tokens = []
        if (wording, sentence.synonyms) != (before, synonyms):
            sentence.earlier[str(sentence.edition)] = before
            sentence.edition += 1
            changed[sentence] = before, synonyms
        if wording.foreign.split() != before.foreign.split():
            reworded.append(sentence.pk)
    Sentence.objects.bulk_update(list(wordings), _REVISED, batch_size=100)
    # Only now: the update has waited for any round that was being stored.
    if Sentence.objects.filter(pk__in=reworded, hits__isnull=False).exists():
        raise ValidationError("Learners have played this sentence, so its foreign words are fixed.")
    unmarked = Sentence.objects.filter(text__course=course).unmarked()
    unmarked.filter(hits=None).update(marked_edition=F("edition"))
    touch_texts(wordings)
    Hit.objects.filter(sentence__in=list(changed), finished_at=None).touch()  # They follow edits.
    _settle_reports(changed)
    _request_openings(course, changed)
    request_rescoring(course)


def touch_texts(sentences: Iterable[Sentence]) -> None:
    """A text is shown with counts of its sentences."""
    Text.objects.filter(pk__in={sentence.text_id for sentence in sentences}).touch()


def request_rescoring(course: Course) -> None:
    if Sentence.objects.filter(text__course=course).unmarked().exists():
        jobs.enqueue(RESCORE_JOB, Predictor.objects.of(course, KIND))


def meanings(bitext: Bitext) -> dict[int, Meaning]:
    """Each box's word and reference, in the form by which synonyms are filed."""
    return {box: (bare(bitext.foreign[box]), bare(bitext.reference(box))) for box in bitext.boxes}


def _accepted(course: Course) -> dict[Meaning, list[str]]:
    accepted = defaultdict(list)
    for synonym in course.synonyms.all():
        accepted[synonym.foreign, synonym.reference].append(synonym.english)
    return accepted


def _derive(sentence: Sentence, accepted: Mapping[Meaning, list[str]]) -> None:
    sentence.clean_fields(exclude=["text"])
    sentence.clean()
    own = meanings(Bitext(*sentence.wording))
    sentence.synonyms = {str(box): accepted[own[box]] for box in own if own[box] in accepted}
    vars(sentence).pop("bitext", None)


def _settle_reports(before: Mapping[Sentence, tuple[Wording, dict[str, list[str]]]]) -> None:
    """Those about a word whose answers have changed, or a sentence whose wording has."""
    waiting = Report.objects.filter(sentence__in=list(before), settled_at=None)
    by_pk = {sentence.pk: sentence for sentence in before}
    for pk, token in set(waiting.values_list("sentence", "token")):
        sentence = by_pk[pk]
        now = sentence.wording, sentence.synonyms
        if _reported(token, *before[sentence]) != _reported(token, *now):
            waiting.filter(sentence=pk, token=token).update(settled_at=timezone.now())


def _reported(token: int | None, wording: Wording, synonyms: Mapping[str, list[str]]) -> object:
    if token is None:
        return wording
    return meanings(Bitext(*wording)).get(token), synonyms.get(str(token))


def _request_openings(course: Course, sentences: Iterable[Sentence]) -> None:
    openings = (MacaronicSentence.start(s.bitext).pieces() for s in sentences if s.is_playable)
    request_readings(course, map(gapped_english, openings), at_once=True)
