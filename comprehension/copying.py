"""Takes texts to a copied course, or into a new term."""

from itertools import islice

from django.core.exceptions import ValidationError
from django.db.models import F

from comprehension.models import Sentence, Text
from comprehension.models.reading import Reading
from comprehension.models.texts import Synonym
from comprehension.reading.registration import FORECAST_JOB
from comprehension.texts import editions
from comprehension.texts.preparing import request_links
from comprehension.texts.registration import LINK_JOB, RESCORE_JOB
from language.lexicon import bare
from lms.copies import copy_of, repoint
from lms.models import Course, Job

_BATCH = 500


def copy_text(text_id: int, course: Course) -> int:
    """In its present wording, with the synonyms that apply in it."""
    text = Text.objects.select_related("course").get(pk=text_id)
    if text.course.language != course.language:
        raise ValidationError("Its texts are in another language than this course's.")
    with editions.editing(course):
        copy = copy_of(text, course=course)
        copy.save()
        sentences = [
            copy_of(each, text=copy, edition=0, marked_edition=0, earlier={})
            for each in text.sentences.all()
        ]
        _copy_synonyms(text.course, course, sentences)
        editions.create(course, sentences)
        _go_on_linking(copy)
    return copy.pk


def hand_over_texts(archive: Course, course: Course) -> None:
    """The texts move, so that their IDs hold. Last term's work is given exact copies."""
    texts = list(archive.texts.all())
    in_texts = Sentence.objects.filter(text__in=texts).order_by("pk")
    sentences = list(in_texts.select_for_update())
    archive.texts.update(course=course)
    text_ids = {}
    for text in texts:
        copy = copy_of(text)
        copy.save()
        Text.objects.filter(pk=copy.pk).update(created_at=text.created_at)
        text_ids[text.pk] = copy.pk
    copies = [
        copy_of(each, text_id=text_ids[each.text_id], awaits_links=False) for each in sentences
    ]
    Sentence.objects.bulk_create(copies, batch_size=_BATCH)
    sentence_ids = {each.pk: copy.pk for each, copy in zip(sentences, copies, strict=True)}
    repoint(Text, text_ids, but=[Sentence])
    repoint(Sentence, sentence_ids)
    _repoint_plans(archive, sentence_ids)
    synonyms = list(archive.synonyms.all())
    archive.synonyms.update(course=course)
    Synonym.objects.bulk_create(map(copy_of, synonyms))
    in_texts.update(marked_edition=F("edition"))  # No guess is left to mark again.
    # These jobs name the texts and sentences that have moved.
    under_way = Job.objects.filter(predictor__in=archive.predictors.all(), state__in=Job.ACTIVE)
    under_way.filter(kind__in=[LINK_JOB, RESCORE_JOB, FORECAST_JOB]).delete()
    editions.request_rescoring(archive)
    for text in course.texts.all():
        _go_on_linking(text)


def _copy_synonyms(source: Course, course: Course, sentences: list[Sentence]) -> None:
    used = {meaning for each in sentences for meaning in editions.meanings(each.bitext).values()}
    known = set(course.synonyms.values_list("foreign", "reference", "english"))
    new = Synonym.objects.bulk_create(
        copy_of(each, course=course)
        for each in source.synonyms.all()
        if (each.foreign, each.reference) in used
        and (each.foreign, each.reference, each.english) not in known
    )
    if words := {each.foreign for each in new}:  # They hold in the course's other texts too.
        others = Sentence.objects.filter(text__course=course)
        affected = (each for each in others if words & set(map(bare, each.foreign.split())))
        editions.revise(course, {each: each.wording for each in affected})


def _go_on_linking(text: Text) -> None:
    request_links(text, text.sentences.filter(awaits_links=True))


def _repoint_plans(archive: Course, sentence_ids: dict[int, int]) -> None:
    readings = Reading.objects.filter(learner__course=archive).only("plan").iterator(_BATCH)
    while batch := list(islice(readings, _BATCH)):
        for reading in batch:
            reading.plan = [[sentence_ids.get(pk, pk), *rest] for pk, *rest in reading.plan]
        Reading.objects.bulk_update(batch, ["plan"])
