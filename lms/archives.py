"""Keeps an earlier term read-only.

Pages are guarded here, the API in `CourseView` and the admin in `PanelAdmin`. Operations meet
`refuse_if_archived` in `lms.locks`, which also stops one that began before the term ended.
"""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from lms.middleware import course_in_path
from lms.models import Course

ARCHIVED = "This term has ended. Its work can be read, but not changed."
# The fields by which a row belongs to a course, or to another row that does.
_OWNERS = ("course", "learner", "assignment", "text", "hit", "predictor", "subject")


class Archived(ValidationError):
    def __init__(self) -> None:
        super().__init__(ARCHIVED)


def is_archived(row: object) -> bool:
    """Is it an earlier term, or part of one?"""
    if isinstance(row, Course):
        return row.archived_at is not None
    # Only fields: a scale's `predictor` is a property, which leads back to the scale.
    fields = row._meta.get_fields() if isinstance(row, Model) else ()
    owners = (getattr(row, field.name, None) for field in fields if field.name in _OWNERS)
    return next((is_archived(owner) for owner in owners if isinstance(owner, Model)), False)


def refuse_if_archived(row: object) -> None:
    if is_archived(row):
        raise Archived


class ArchivesAreReadOnly(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Any, args: Any, path: dict[str, Any]
    ) -> HttpResponse | None:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return None
        archive = course_in_path(request)
        if archive is None or not is_archived(archive):
            return None
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        was_in_class = archive.learners.filter(user=request.user.pk, is_active=True).exists()
        if not (was_in_class or Course.objects.taught_by(request.user).contains(archive)):
            raise Http404
        return _refusal(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _refusal(request) if isinstance(error, Archived) else None


def _refusal(request: HttpRequest) -> HttpResponse:
    return render(request, "lms/terms/read_only.html", status=403)
