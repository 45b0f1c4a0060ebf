from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Operations refuse with Django's ValidationError, whoever calls them. Here that is a 400."""
    if isinstance(error, ValidationError):
        fields = serializers.as_serializer_error(error)
        if "__all__" in fields:
            fields["non_field_errors"] = fields.pop("__all__")
        error = serializers.ValidationError(fields)
    return exception_handler(error, context)
