from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, ValidationError
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from lms.model_files import UnusableModel


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer in JSON for refusals that DRF does not know, such as the operations' own."""
    if isinstance(error, ValidationError):
        fields = serializers.as_serializer_error(error)
        if "__all__" in fields:
            fields["non_field_errors"] = fields.pop("__all__")
        error = serializers.ValidationError(fields)
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        return Response({"detail": f"A request may have at most {limit:,} bytes."}, status=413)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, status=400)
    if isinstance(error, UnusableModel):
        return Response({"detail": str(error)}, status=503)
    return exception_handler(error, context)
