from collections.abc import Iterable

from django import template

from lms.models import Course, Learner

register = template.Library()


@register.simple_tag
def earlier_terms(
    taught: Iterable[Course], enrolments: Iterable[tuple[Learner, list[str]]]
) -> dict[str, object]:
    return {
        "taught": [course for course in taught if course.archived_at],
        "enrolments": [(own, panels) for own, panels in enrolments if own.course.archived_at],
    }
