from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Essay, Release
from essays.writing.dates import judge_lateness
from essays.writing.handing_in import lock_work_of
from lms.models import Learner


@transaction.atomic
def reassign(essay: Essay, learner: Learner) -> bool:
    """Move the essay, with its versions and its mark. True if that undid a release."""
    assignment = essay.assignment
    if learner.course_id != assignment.course_id:
        raise ValidationError({"learner": "They are not in the assignment's course."})
    lock_work_of(essay.learner_id, learner.pk)
    if assignment.essays.filter(learner=learner).exists():
        raise ValidationError({"learner": f"{learner} already has an essay for this assignment."})
    if not Essay.objects.filter(pk=essay.pk, learner=essay.learner_id).update(learner=learner):
        raise ValidationError("This essay has just been moved. Check whose it is now.")
    judge_lateness(assignment)
    return bool(Release.objects.filter(essay=essay).delete()[0])
