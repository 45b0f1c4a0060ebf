"""A learner's own handing in, which the dates govern."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from essays.models import Assignment, Essay, validate_text
from essays.models.writing import Upload
from essays.writing import drafts
from essays.writing.handing_in import (
    Original,
    check_version_count,
    clean_text,
    file_fields,
    store_essay,
)
from essays.writing.tasks import State, tasks_of
from lms.documents import extract_text
from lms.locks import lock_learners
from lms.models import Learner


@transaction.atomic
def submit(
    assignment: Assignment, learner: Learner, text: str, original: Original | None = None
) -> Essay:
    lock_learners(learner.pk)
    _check_open(assignment, learner)
    validate_text(clean_text(text).strip())
    essay, _ = store_essay(
        assignment, learner, text, original=original, handed_in_at=timezone.now(), by=learner.user
    )
    drafts.switch_to(assignment, learner, essay.text)
    return essay


def read_upload(assignment: Assignment, learner: Learner, original: Original) -> Upload:
    """Keep a file and its text for the learner to check. It replaces any that was waiting."""
    _check_open(assignment, learner)
    text = extract_text(original.data, original.name)
    validate_text(text)
    with transaction.atomic():
        assignment.uploads.filter(learner=learner).delete()
        return assignment.uploads.create(learner=learner, text=text, **file_fields(original))


@transaction.atomic
def submit_upload(upload: Upload) -> Essay:
    original = Original(upload.file_name, bytes(upload.file))
    essay = submit(upload.assignment, upload.learner, upload.text, original)
    upload.delete()
    return essay


@transaction.atomic
def edit_upload(upload: Upload) -> None:
    drafts.switch_to(upload.assignment, upload.learner, upload.text)
    upload.delete()


def _check_open(assignment: Assignment, learner: Learner) -> None:
    task = next(iter(tasks_of(learner, pk=assignment.pk)), None)
    if task is None:
        raise ValidationError(State.ELSEWHERE.obstacle)
    if task.obstacle:
        raise ValidationError(task.obstacle)
    if task.essay:
        check_version_count(task.essay)
