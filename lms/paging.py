from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

ROWS_A_PAGE = 50
T = TypeVar("T")


def page_of(
    request: HttpRequest,
    rows: Sequence[T] | QuerySet[Any, T],
    size: int = ROWS_A_PAGE,
) -> Page[T]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
