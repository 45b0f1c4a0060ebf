"""Every error is `{"code": ..., "detail": ..., field: [why, ...], ...}`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from lms.archives import ARCHIVED, Archived
from lms.model_files import UnusableModel

NOT_FOUND = "There is no such thing in this key's courses."
_WHOLE_REQUEST = "non_field_errors"


class Conflict(exceptions.APIException):
    """The request is well formed, but the state of things forbids it."""

    status_code = 409
    default_code = "conflict"


@contextmanager
def as_conflict(code: str) -> Iterator[None]:
    """For an operation that takes no input, and so can refuse only for the state of things."""
    try:
        yield
    except Archived:
        raise
    except ValidationError as refusal:
        raise Conflict(" ".join(refusal.messages), code) from refusal


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Archived):
        return Response(body("archived", ARCHIVED), status=409)
    if isinstance(error, ValidationError | serializers.ValidationError):
        return Response(_invalid(error), status=400)
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        return Response(body("too_large", f"A request may have at most {limit:,} bytes."), 413)
    if isinstance(error, UnusableModel):
        return Response(body("unusable_model", str(error)), status=503)
    if isinstance(error, Http404):
        error = exceptions.NotFound(NOT_FOUND)
    if (response := exception_handler(error, context)) is not None:
        detail = response.data["detail"]
        response.data = body(detail.code, str(detail))
    return response


def body(code: str, detail: str) -> dict[str, Any]:
    return {"code": code, "detail": detail}


def _invalid(error: ValidationError | serializers.ValidationError) -> dict[str, Any]:
    fields: dict[str, list[str]] = {}
    for path, why in _reasons(serializers.as_serializer_error(error), ()):
        fields.setdefault(".".join(path) or _WHOLE_REQUEST, []).append(why)
    field, (why, *_) = next(iter(fields.items()))
    detail = why if field == _WHOLE_REQUEST else f"{field}: {why}"
    if others := sum(map(len, fields.values())) - 1:
        detail += f" (And {others:,} more.)"
    return body("invalid", detail) | fields


def _reasons(errors: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(errors, Mapping):
        for name, inner in errors.items():
            is_whole = name in (_WHOLE_REQUEST, "__all__")
            yield from _reasons(inner, path if is_whole else (*path, str(name)))
    elif isinstance(errors, list):
        for index, inner in enumerate(errors):
            yield from _reasons(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield path, str(errors)
