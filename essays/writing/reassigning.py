from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Essay, Release
from essays.models.results import Comment
from essays.writing.dates import judge_lateness
from essays.writing.handing_in import hand_in, lock_work_of
from lms.models import Learner


class Moved(NamedTuple):
    leaves_own_essay: bool
    undid_release: bool


@transaction.atomic
def reassign(essay: Essay, learner: Learner) -> Moved:
    """Move the essay, with its versions and its mark."""
    assignment = essay.assignment
    if learner.course_id != assignment.course_id:
        raise ValidationError({"learner": "They are not in the assignment's course."})
    lock_work_of(essay.learner_id, learner.pk)
    if assignment.essays.filter(learner=learner).exists():
        raise ValidationError({"learner": f"{learner} already has an essay for this assignment."})
    if not Essay.objects.filter(pk=essay.pk, learner=essay.learner_id).update(learner=learner):
        raise ValidationError("This essay has just been moved. Check whose it is now.")
    leaves_own_essay = _give_back_own_versions(essay, essay.learner)
    judge_lateness(assignment)
    return Moved(leaves_own_essay, bool(Release.objects.filter(essay=essay).delete()[0]))


def _give_back_own_versions(essay: Essay, writer: Learner) -> bool:
    """What they handed in themselves, before an import put another's text over it, is theirs."""
    versions = essay.versions.defer("file")
    own = versions.filter(stored_by=writer.user).first() if writer.user else None
    if own is None or own == versions.first():
        return False
    restored = Essay(assignment=essay.assignment, learner=writer, text=own.text)
    restored.version, restored.handed_in_at = own.number, own.handed_in_at
    hand_in(restored)
    versions.filter(number__lte=own.number).update(essay=restored)
    Comment.objects.filter(essay=essay, essay_version__lte=own.number).update(essay=restored)
    return True
