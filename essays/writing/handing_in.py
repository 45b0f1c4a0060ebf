"""Takes essays in, for the pages, the imports, the API, the admin and the sample alike."""

from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from essays.models import Assignment, Essay, Score, StoredAnalysis, StoredAppraisal
from essays.models.essays import EssayQuerySet
from essays.models.writing import EssayVersion
from essays.queueing import request_analysis
from essays.writing import dates
from lms.locks import lock_learners
from lms.models import Learner

MOST_VERSIONS = 50


class Original(NamedTuple):
    name: str
    data: bytes


class Outcome(StrEnum):
    ADDED = auto()
    REPLACED = auto()
    UNCHANGED = auto()


@transaction.atomic
def hand_in(essay: Essay) -> Essay:
    """Save a new essay and queue its analysis, which leads on to scoring."""
    # Makes the second of two requests fail its validation, not the database's constraint.
    lock_learners(essay.learner_id)
    essay.full_clean()
    _save(essay)
    return essay


@transaction.atomic
def store_essay(
    assignment: Assignment,
    learner: Learner,
    text: str,
    *,
    original: Original | None = None,
    handed_in_at: datetime | None = None,
    is_late: bool | None = None,
    by: User | None,
) -> tuple[Essay, Outcome]:
    """Add the learner's essay or replace its text, whatever the dates. Every version is kept.

    `is_late` is an LMS's word. Without it the dates judge `handed_in_at`, and with neither the
    essay is not late: the time of an import says nothing of when it was written.
    """
    lock_learners(learner.pk)
    text = clean_text(text).strip()
    essays = Essay.objects.filter(assignment=assignment, learner=learner)
    essay = essays.select_for_update().first()
    if essay is None:
        essay, outcome = Essay(), Outcome.ADDED
    elif clean_text(essay.text).strip() == text:
        if original:  # The same words may first have come without their file.
            keep_current_version(essay)
            current = essay.versions.filter(number=essay.version, file_name="")
            current.update(**file_fields(original))
        return essay, Outcome.UNCHANGED
    elif essays.marked().exists():
        raise ValidationError(f"The essay by {learner} has been marked, so it cannot be replaced.")
    else:
        keep_current_version(essay)
        forget_results(essays)
        essay.version += 1
        outcome = Outcome.REPLACED
    essay.assignment, essay.learner, essay.text = assignment, learner, text
    essay.handed_in_at = handed_in_at or timezone.now()
    essay.reported_late = is_late if handed_in_at else bool(is_late)
    # The lock and the look above have settled what further queries would check.
    essay.full_clean(["assignment", "learner"], validate_unique=False, validate_constraints=False)
    _save(essay)
    as_version(essay, stored_by=by, **(file_fields(original) if original else {})).save()
    return essay, outcome


@transaction.atomic
def hand_in_again(
    essay: Essay, text: str, *, handed_in_at: datetime | None = None, is_late: bool | None = None
) -> Outcome:
    """A new text for this very essay, from an LMS. Without a time, it is handed in now."""
    lock_learners(essay.learner_id)
    now = Essay.objects.filter(pk=essay.pk, learner=essay.learner_id).first()
    if now is None:
        raise ValidationError("This essay has just been moved or removed. Look again.")
    if clean_text(now.text).strip() == clean_text(text).strip():
        return Outcome.UNCHANGED
    if handed_in_at and handed_in_at < now.handed_in_at:  # Such as a retry that came late.
        raise ValidationError({"handed_in_at": "The essay already has a later version."})
    check_version_count(now)
    when = handed_in_at or timezone.now()
    return store_essay(
        essay.assignment, essay.learner, text, handed_in_at=when, is_late=is_late, by=None
    )[1]


def check_version_count(essay: Essay) -> None:
    if essay.version >= MOST_VERSIONS:
        raise ValidationError(f"An essay may be handed in at most {MOST_VERSIONS} times.")


def forget_results(essays: EssayQuerySet) -> None:
    for made_by_models in (Score, StoredAppraisal, StoredAnalysis):
        made_by_models.objects.filter(essay__in=essays).delete()


def clean_text(text: str) -> str:
    """With the line ends that a browser's editor uses, and nothing that PostgreSQL refuses."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def file_fields(original: Original) -> dict[str, str | bytes]:
    name = "".join(filter(str.isprintable, original.name.replace("\\", "/").rpartition("/")[2]))
    return {"file_name": name[-255:] or "essay", "file": original.data}


def keep_current_version(essay: Essay) -> None:
    if not essay.versions.filter(number=essay.version).exists():
        as_version(essay).save()
        essay.versions.filter(number=essay.version).update(stored_at=essay.created_at)


def versions_of(essay: Essay) -> list[EssayVersion]:
    """The latest first, without their files."""
    return list(essay.versions.defer("file").select_related("stored_by")) or [as_version(essay)]


def as_version(essay: Essay, **fields: object) -> EssayVersion:
    return EssayVersion(
        essay=essay,
        number=essay.version,
        text=essay.text,
        word_count=essay.word_count,
        handed_in_at=essay.handed_in_at,
        **fields,
    )


def _save(essay: Essay) -> None:
    # An import's word that it was in time stands, so a thousand of them need no dates.
    essay.is_late = essay.reported_late is not False and dates.is_late(
        essay, dates.dates_for(essay.assignment, essay.learner)
    )
    essay.save()
    if not essay.assignment.marked_by_hand:
        request_analysis(essay)
