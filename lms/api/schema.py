"""Adds to each operation what `KeyView` adds to each request: its errors and its headers."""

import re
from functools import partial
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.drainage import get_override
from drf_spectacular.plumbing import ResolvedComponent
from rest_framework.serializers import EmailField, ListField, ListSerializer, ModelSerializer

from lms.api import idempotency
from lms.api.errors import NOT_FOUND

# Python's \w takes the letters of any script, but a schema's takes only ASCII.
_WORD_CLASS = re.compile(r"\[\\w[^\]]*\]|\\w")
_OR_BEYOND_ASCII = r"(?:\g<0>|[^\\x00-\\x7F])"

_ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {
        "code": {"type": "string", "description": "For programs: what kind of error it is."},
        "detail": {"type": "string", "description": "For people. Its wording may change."},
    },
    "additionalProperties": {
        "type": "array",
        "items": {"type": "string"},
        "description": "What is wrong with the field of this name, such as `learners.3.id`.",
    },
}
# By status: what it means, and an example's code and detail.
_ALWAYS = {
    400: ("Bad input. Nothing was changed.", "invalid", "limit: Give a whole number from 1."),
    401: ("The key is missing, unknown, revoked or expired.", "expired_key", "It has expired."),
    404: ("No such thing in the key's courses.", "not_found", NOT_FOUND),
    406: ("The Accept header rules out JSON.", "not_acceptable", "Accept JSON."),
    429: ("The key has made too many requests.", "throttled", "Wait, then send it again."),
    500: ("A fault of the server's.", "server_error", "Something went wrong on the server."),
}
_WITH_A_BODY = {
    413: ("The body is too large.", "too_large", "A request may have at most 2,621,440 bytes."),
    415: ("The body is not application/json.", "unsupported_media_type", "Send JSON."),
}
_WRITING = {
    403: ("The key may not do this.", "read_only_key", "This API key can only read."),
    409: ("The state of things forbids it.", "archived", "This course is archived."),
}
_POSTING = {
    422: (
        f"The {idempotency.HEADER} was used for another request.",
        idempotency.KeyReused.default_code,
        idempotency.KeyReused.default_detail,
    )
}


def _header(description: str, required: bool = True, **schema: Any) -> dict[str, Any]:
    return {"description": description, "required": required, "schema": {"type": "string"} | schema}


_HEADERS = {
    401: {"WWW-Authenticate": _header("The scheme to use.", enum=["Bearer"])},
    429: {"Retry-After": _header("Seconds to wait.", type="integer", minimum=1, maximum=60)},
}


class AutoSchema(openapi.AutoSchema):
    view: Any  # A `KeyView`, which cannot be imported while DRF is loading this class.

    def get_operation(self, *args: Any, **options: Any) -> dict[str, Any] | None:
        if (operation := super().get_operation(*args, **options)) is None:
            return None
        responses, writes = operation["responses"], self.view.writes(self.method)
        errors = _ALWAYS | (_WRITING if writes else {})
        if self.method in ("POST", "PUT", "PATCH"):
            errors |= _WITH_A_BODY
        if self.method == "POST":
            errors |= _POSTING if writes else {}
            operation.setdefault("parameters", []).append(_idempotency_key(writes))
            for status, response in responses.items():
                if writes and status.startswith("2"):
                    response["headers"] = _answer_headers(status) | response.get("headers", {})
        for number, (meaning, code, detail) in errors.items():
            responses.setdefault(str(number), self._error(number, meaning, code, detail))
        operation["responses"] = dict(sorted(responses.items()))
        return operation

    def _error(self, status: int, meaning: str, code: str, detail: str) -> dict[str, Any]:
        shape = ResolvedComponent("Error", ResolvedComponent.SCHEMA, _ERROR, "Error")
        example: dict[str, Any] = {"code": code, "detail": detail}
        if status == 400:
            example["limit"] = [detail.removeprefix("limit: ")]
        response = {
            "description": meaning,
            "content": {"application/json": {"schema": shape.ref, "example": example}},
        } | ({"headers": _HEADERS[status]} if status in _HEADERS else {})
        component = ResolvedComponent(f"Error{status}", "responses", response, f"Error{status}")
        self.registry.register_on_missing(shape)
        self.registry.register_on_missing(component)
        return component.ref

    def _get_examples(
        self,
        serializer: Any,
        direction: Any,
        media_type: Any,
        status_code: Any = None,
        extras: Any = None,
    ) -> Any:
        """The serializer's own serve where the operation's leave a gap, as for a job's 202."""
        find = partial(super()._get_examples, serializer, direction, media_type, status_code)
        return find(extras) or find(get_override(serializer, "examples"))

    def _map_serializer_field(self, field: Any, direction: Any, *args: Any, **options: Any) -> Any:
        schema = super()._map_serializer_field(field, direction, *args, **options)
        if schema and direction == "request" and isinstance(field, ListSerializer | ListField):
            least, most = (getattr(field, name) for name in ("min_length", "max_length"))
            bounds = {"minItems": least or int(not field.allow_empty), "maxItems": most}
            schema |= {name: bound for name, bound in bounds.items() if bound}
        if schema and "pattern" in schema:
            schema["pattern"] = _WORD_CLASS.sub(_OR_BEYOND_ASCII, schema["pattern"])
        if schema and isinstance(field, EmailField) and "oneOf" in schema:
            schema["anyOf"] = schema.pop("oneOf")  # Where formats are not checked, "" fits both.
        return schema

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "response" and isinstance(serializer, ModelSerializer):
            schema["required"] = sorted(schema["properties"])  # Optional to send, always shown.
        return schema


def _idempotency_key(writes: bool) -> dict[str, Any]:
    hours = idempotency.KEPT_FOR.total_seconds() / 3600
    parameter: dict[str, Any] = {
        "name": idempotency.HEADER,
        "in": "header",
        "description": "Not needed, and ignored: this operation changes nothing.",
        "schema": {"type": "string"},
    }
    if writes:
        parameter["schema"]["pattern"] = idempotency.PATTERN
        parameter["description"] = (
            f"Your own name for this request, such as a UUID. Sent again within {hours:.0f} hours, "
            "it gets the first answer and has no second effect."
        )
    return parameter


def _answer_headers(status: str) -> dict[str, Any]:
    headers = {idempotency.REPLAYED: _header("It is a stored answer.", False, enum=["true"])}
    if status == "201":
        headers["Location"] = _header("What was made, if it has a path.", False, format="uri")
    if status == "202":
        headers["Location"] = _header("The job to watch.", format="uri")
    return headers
