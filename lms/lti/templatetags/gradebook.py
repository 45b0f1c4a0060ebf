"""What an activity's own pages say of the gradebook."""

from typing import Any

from django import template
from django.db.models import QuerySet

from lms.lti.grades import states
from lms.lti.models.grades import Column
from lms.models import Course, Learner
from lms.queries import prepared

register = template.Library()


@register.inclusion_tag("lms/lti/grades/notice.html")
def gradebook_notice(course: Course, kind: str, activity_id: int) -> dict[str, Any]:
    """For the teacher."""
    columns = _columns(course.pk, kind, activity_id)
    column = columns.first()
    found = states.activities(column.context, columns) if column else []
    return {"activity": next(iter(found), None), "has_lms": bool(found) or states.has_lms(course)}


@register.inclusion_tag("lms/lti/grades/goal.html")
def stated_goal(learner: Learner, kind: str, activity_id: int = 0) -> dict[str, str]:
    column = next(iter(_with_goals(learner.course_id, kind, activity_id)), None)
    if column is None or (source := column.source()) is None:
        return {}
    is_earned = column.grades.filter(learner=learner, score__isnull=False).exists()
    return {"goal": source.goal_for(learner, is_earned=is_earned)}


@prepared
def _with_goals(course_id: int, kind: str, activity_id: int) -> QuerySet[Column]:
    return _columns(course_id, kind, activity_id).exclude(choice={}).order_by("pk")[:1]


def _columns(course_id: int, kind: str, activity_id: int) -> QuerySet[Column]:
    live = Column.objects.live().select_related("context__course")
    return live.filter(context__course=course_id, kind=kind, activity_id=activity_id)
