import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

_Row = TypeVar("_Row")


class Pages(CursorPagination):
    """A cursor neither skips nor repeats rows while others are being added."""

    ordering = "pk"
    page_size: int = 100
    page_size_query_param = "limit"
    max_page_size: int = 1000

    def get_page_size(self, request: Request) -> int:
        limit = request.query_params.get("limit")
        if limit is None:
            return self.page_size
        if not (digits := re.fullmatch("0*([1-9][0-9]*)", limit)):
            raise ValidationError({"limit": "Give a whole number from 1."})
        return min(int(digits[1][:18]), self.max_page_size)

    def decode_cursor(self, request: Request) -> Cursor | None:
        with suppress(NotFound):
            cursor = super().decode_cursor(request) if request.query_params.get("cursor") else None
            if cursor is None or re.fullmatch("[0-9]{1,18}", str(cursor.position)):
                return cursor
        raise ValidationError({"cursor": "This is not a cursor of ours. Follow `next` unchanged."})

    def get_schema_operation_parameters(self, view: APIView) -> list[dict[str, Any]]:
        return [
            {
                "name": "cursor",
                "in": "query",
                "description": "Where the page starts. `next` carries it: do not build one.",
                "schema": {"type": "string"},
            },
            {
                "name": "limit",
                "in": "query",
                "description": f"The size of a page. None is larger than {self.max_page_size:,}.",
                "schema": {"type": "integer", "minimum": 1, "default": self.page_size},
            },
        ]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {
                "results": schema,
                "next": {"type": "string", "format": "uri", "nullable": True, "example": None},
            },
        }


class Slices(Pages):
    """For a list whose order is worked out afresh. Its cursor counts the rows already given."""

    def cut(self, rows: Sequence[_Row], request: Request) -> Sequence[_Row]:
        self.base_url, cursor = request.build_absolute_uri(), self.decode_cursor(request)
        start = int(cursor.position or 0) if cursor else 0
        self._end = start + (self.get_page_size(request) or len(rows))
        self.has_next = self._end < len(rows)
        return rows[start : self._end]

    def get_next_link(self) -> str | None:
        onward = Cursor(offset=0, reverse=False, position=self._end)
        return self.encode_cursor(onward) if self.has_next else None
