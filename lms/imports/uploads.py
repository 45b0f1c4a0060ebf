"""The life of an upload: kept for its preview, applied all or nothing, then deleted."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone

from lms.imports.plans import Importer
from lms.locks import lock_course
from lms.models import Course
from lms.models.imports import Upload, UploadedBytes

KEPT_FOR = timedelta(days=1)
GONE = "That upload has been imported, cancelled or kept for a day, and is no longer here."
CHANGED = "Nothing was done, because the outcome has changed since the preview. Check it again."


def waiting(course: Course, user: User, subject: int = 0) -> QuerySet[Upload]:
    recent = Upload.objects.filter(created_at__gt=timezone.now() - KEPT_FOR)
    return recent.filter(course=course, user=user, subject=subject).select_related("course", "user")


def receive(
    importer: type[Importer[Any]], course: Course, user: User, file: UploadedFile, subject: int = 0
) -> Upload:
    if (file.size or 0) > importer.most_bytes:
        raise ValidationError(f"{file} is larger than {importer.most_bytes >> 20} MB. Split it.")
    data = file.read()
    with transaction.atomic():
        upload = Upload.objects.create(
            course=course, user=user, kind=importer.kind, subject=subject, name=str(file)
        )
        UploadedBytes.objects.create(upload=upload, data=data)
        importer(upload).start()
    return upload


@transaction.atomic
def answer(upload: Upload, answers: Mapping[str, str], options: Mapping[str, object]) -> None:
    """Add to what the teacher has said, perhaps in another tab."""
    _hold(upload)
    upload.answers |= answers
    upload.options |= options
    upload.save(update_fields=["answers", "options"])


def apply(
    upload: Upload, importer_for: Callable[[Upload], Importer[Any]], fingerprint: str
) -> str | FileResponse:
    """Do what the preview with this fingerprint showed, or nothing."""
    try:
        with transaction.atomic():
            lock_course(upload.course)
            _hold(upload)
            importer = importer_for(upload)
            plan = importer.plan()
            if plan.fingerprint != fingerprint:
                raise ValidationError(CHANGED)
            if not plan.is_ready:
                raise ValidationError("Nothing was done. Settle or leave out what needs you first.")
            outcome = importer.apply(plan)
            upload.course.learners.all().tell_namesakes_apart()
            if isinstance(outcome, str):  # A download may fail, and is kept to be tried again.
                Upload.objects.filter(pk=upload.pk).delete()
            return outcome
    except IntegrityError as error:  # Such as a learner who joined at that very moment.
        raise ValidationError(CHANGED) from error


def delete_old() -> None:
    Upload.objects.filter(created_at__lte=timezone.now() - KEPT_FOR).only("pk").delete()


def _hold(upload: Upload) -> None:
    try:
        upload.refresh_from_db(
            fields=["answers", "options"], from_queryset=Upload.objects.select_for_update()
        )
    except Upload.DoesNotExist:
        raise ValidationError(GONE) from None
