from typing import Any

from lms.api.pagination import Slices


class WholeUnlessLimited(Slices):
    page_size = 0

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        cursor, limit = super().get_schema_operation_parameters(view)
        del limit["schema"]["default"]
        limit["description"] += " Without it, the list comes whole."
        return [cursor, limit]
