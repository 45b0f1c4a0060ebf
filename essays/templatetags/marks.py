from collections.abc import Mapping

from django import template

from essays.models import Scale

register = template.Library()


@register.filter
def as_mark(value: float, scale: Scale) -> str:
    return scale.show_mark(value)


@register.filter
def as_marks(criteria: Mapping[str, float], scale: Scale) -> list[tuple[str, str]]:
    """In the scale's order, which PostgreSQL does not keep."""
    return [(name, scale.show_mark(criteria[name])) for name in scale.criteria if name in criteria]
