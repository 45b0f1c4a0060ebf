"""Adds an import's essays a batch at a time, since on SQLite every other writer waits for it."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from essays.models import Assignment, Essay, validate_text
from essays.models.writing import EssayVersion
from essays.queueing import batch_of, request_analysis
from essays.writing.dates import judge_lateness
from essays.writing.handing_in import Original, as_version, clean_text, file_fields
from language.lexicon import words_in
from lms.locks import lock_learners

_AT_ONCE = 25  # Each may bring a file of 10 MB.


class NewEssay(NamedTuple):
    learner: int  # Of the assignment's course.
    text: str
    original: Original | None = None
    is_late: bool = False


@transaction.atomic
def add_essays(assignment: Assignment, new: Iterable[NewEssay], by: User) -> dict[int, Essay]:
    """As `store_essay`, by learner. Raises IntegrityError if one of them has an essay already."""
    added: dict[int, Essay] = {}
    remaining = iter(new)
    while batch := list(islice(remaining, _AT_ONCE)):
        lock_learners(*(each.learner for each in batch))
        essays = Essay.objects.bulk_create(_essay(assignment, each) for each in batch)
        EssayVersion.objects.bulk_create(
            as_version(essay, stored_by=by, **(file_fields(each.original) if each.original else {}))
            for essay, each in zip(essays, batch, strict=True)
        )
        added |= {essay.learner_id: essay for essay in essays}
    if any(essay.is_late for essay in added.values()):  # An extension may cover it.
        judge_lateness(assignment)
    if not assignment.marked_by_hand:
        for essay in {batch_of(essay.pk): essay for essay in added.values()}.values():
            request_analysis(essay)
    return added


def _essay(assignment: Assignment, new: NewEssay) -> Essay:
    validate_text(text := clean_text(new.text).strip())
    return Essay(
        assignment=assignment,
        learner_id=new.learner,
        text=text,
        word_count=len(words_in(text)),
        is_late=new.is_late,
        reported_late=new.is_late,
    )
