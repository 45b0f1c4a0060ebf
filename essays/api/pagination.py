from collections.abc import Sequence
from typing import Any, TypeVar

from rest_framework.pagination import Cursor
from rest_framework.request import Request

from lms.api.pagination import Pages

_Row = TypeVar("_Row")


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


class WholeUnlessLimited(Slices):
    page_size = 0

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        cursor, limit = super().get_schema_operation_parameters(view)
        del limit["schema"]["default"]
        limit["description"] += " Without it, the list comes whole."
        return [cursor, limit]
