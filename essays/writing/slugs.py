from itertools import count
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify


def free_slug(title: str, rows: QuerySet[Any]) -> str:
    """One that none of the rows has."""
    stem = slugify(title)[:44].strip("-") or "essay"
    taken = set(rows.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if slug not in taken)
