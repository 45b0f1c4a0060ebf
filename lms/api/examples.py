"""Examples for the schema. A test checks that each fits its operation."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import OpenApiExample

TIME = "2027-01-11T09:30:00Z"


def sent(value: dict[str, Any], name: str = "Request") -> OpenApiExample:
    return OpenApiExample(name, value, request_only=True)


def answered(
    value: dict[str, Any], name: str = "Answer", statuses: Sequence[int] = (200, 201)
) -> OpenApiExample:
    return OpenApiExample(name, value, response_only=True, status_codes=statuses)
