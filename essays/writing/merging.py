"""Settles what would clash when a duplicate learner's rows move to the one who is kept."""

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Assignment, Essay, GradebookEntry
from essays.models.results import Comment
from essays.models.writing import EssayVersion
from essays.queueing import request_scores
from essays.writing.handing_in import keep_current_version
from lms.locks import lock_learners
from lms.models import Learner


@transaction.atomic
def before_merge(kept: Learner, duplicate: Learner) -> None:
    lock_learners(kept.pk, duplicate.pk)
    # The merge ends by judging everyone's lateness. Locking some now and more then could deadlock.
    Essay.objects.filter(assignment__course=kept.course_id).lock()
    shared = duplicate.essays.filter(assignment__in=kept.essays.values("assignment"))
    for assignment in Assignment.objects.filter(essays__in=shared):
        pair = assignment.essays.filter(learner__in=[kept, duplicate])
        other, standing = pair.select_for_update().order_by("handed_in_at", "pk")
        marked = list(pair.marked())
        if len(marked) == 2:
            raise ValidationError(
                f"Both have a marked essay for “{assignment}”. Take away the mark of one, and "
                "withdraw it if it is released. That essay is then kept as an earlier version."
            )
        absorb(*((other, standing) if marked == [other] else (standing, other)))

    drafted = kept.essay_drafts.filter(is_set_aside=False).values("assignment")
    duplicate.essay_drafts.filter(assignment__in=drafted).update(is_set_aside=True)

    for extension in duplicate.extensions.all():
        if rival := kept.extensions.filter(assignment=extension.assignment_id).first():
            min(extension, rival, key=lambda each: each.due_at).delete()

    # Only one of the two can still have a release.
    theirs, own = (GradebookEntry.objects.filter(learner=each) for each in (duplicate, kept))
    theirs.filter(release=None, assignment__in=own.values("assignment")).delete()
    own.filter(assignment__in=theirs.values("assignment")).delete()


def absorb(essay: Essay, other: Essay) -> None:
    """Make all of the other essay's versions the first of this one's."""
    for each in (essay, other):
        keep_current_version(each)
    shift = other.version
    for version in essay.versions.only("essay", "number"):  # The highest first, so none collide.
        EssayVersion.objects.filter(pk=version.pk).update(number=version.number + shift)
    other.versions.update(essay=essay)
    Essay.objects.filter(pk=essay.pk).update(version=essay.version + shift)

    comments = Comment.objects.filter(essay__in=[essay, other]).in_bulk()
    own, inherited = comments.get(essay.pk), comments.get(other.pk)
    if own:
        own.essay_version += shift
        own.text += f"\n\n{inherited.text}" if inherited else ""
        own.save()
    elif inherited:
        Comment.objects.filter(pk=other.pk).update(essay=essay)
    other.delete()
    if not essay.assignment.marked_by_hand:
        request_scores(essay.assignment.scale)
