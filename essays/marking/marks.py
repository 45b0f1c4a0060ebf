"""Gives marks and comments, for the pages, the API, the admin and the sample alike."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.marking.logged import log_first_marks, log_mark
from essays.marking.retraining import note_mark
from essays.models import Assignment, Essay, Mark, Scale
from essays.models.results import Comment
from essays.queueing import request_scores
from lms.models.acts import Actor, user_in

LONGEST_COMMENT = 10_000
RESUBMITTED = "The learner has handed in a new version of this essay. Read it first."


@transaction.atomic
def set_mark(
    essay: Essay, overall: object, by: Actor, criteria: Mapping[str, object] | None = None
) -> None:
    """Give or change the teacher's mark. None, with no criteria, takes it away.

    An overall mark that comes without `criteria` leaves those as they were.
    """
    scale = essay.assignment.scale
    mark = checked_mark(scale, overall, criteria or {})
    _hold(essay)
    earlier = Mark.objects.filter(pk=essay.pk).first()
    if mark and earlier and criteria is None:
        mark.criteria = earlier.criteria
    if _substance(mark) == _substance(earlier):  # It stays the mark of whoever gave it.
        return
    if mark:
        mark.essay_id, mark.marked_by = essay.pk, user_in(by)
        mark.save(force_insert=earlier is None)
    else:
        Mark.objects.filter(pk=essay.pk).delete()
    log_mark(essay, earlier, mark, by)
    _follow_up(essay.assignment)


@transaction.atomic
def mark_new_essays(given: Sequence[tuple[Essay, Mark | None, str]], by: Actor) -> None:
    """Checked marks and comments, for one assignment's essays that this transaction has added."""
    marks = [
        Mark(
            essay=essay,
            value=mark.value,
            criteria=mark.criteria,
            is_mean=mark.is_mean,
            marked_by=user_in(by),
        )
        for essay, mark, _ in given
        if mark
    ]
    Comment.objects.bulk_create(
        Comment(essay=essay, text=text, essay_version=essay.version, written_by=user_in(by))
        for essay, _, text in given
        if text
    )
    if marks:
        Mark.objects.bulk_create(marks)
        log_first_marks(marks, by)
        _follow_up(marks[0].essay.assignment)


@transaction.atomic
def set_comment(essay: Essay, text: str, by: Actor) -> None:
    """Give or change the comment, which needs no mark. An empty one takes it away."""
    text = checked_comment(text)
    _hold(essay)
    stored = Comment.objects.filter(pk=essay.pk)
    if not text:
        stored.delete()
    elif (earlier := stored.values_list("text", "essay_version").first()) != (text, essay.version):
        comment = Comment(
            pk=essay.pk, text=text, essay_version=essay.version, written_by=user_in(by)
        )
        comment.save(force_insert=earlier is None)


def lock(essay_id: int) -> tuple[int, int] | None:
    """Make other marks, releases and resubmissions wait. Gives its version and its learner."""
    locked = Essay.objects.select_for_update(no_key=True).filter(pk=essay_id)
    return locked.values_list("version", "learner").first()


def checked_comment(text: str) -> str:
    text = "\n".join(text.splitlines()).strip()
    if len(text) > LONGEST_COMMENT:
        raise ValidationError({"comment": f"Use at most {LONGEST_COMMENT:,} characters."})
    if "\0" in text:
        raise ValidationError({"comment": "Null characters are not allowed."})
    return text if any(each.isprintable() and each != " " for each in text) else ""


def checked_mark(scale: Scale, overall: object, criteria: Mapping[str, object]) -> Mark | None:
    """What was entered as an unsaved mark, or None if nothing was."""
    names, marks = {name.casefold(): name for name in scale.criteria}, {}
    for typed, given in criteria.items():
        if (name := names.get(typed.casefold())) is None:
            known = ", ".join(scale.criteria) or "none"
            raise ValidationError({"criteria": f"{typed!r} is no criterion. There are: {known}."})
        if given is not None:
            marks[name] = _read(scale, given, "criteria", f"{name}: ")
    marks = {name: marks[name] for name in scale.criteria if name in marks}
    if overall is not None:
        return Mark(value=_read(scale, overall, "mark"), criteria=marks)
    if not marks:
        return None
    if len(marks) < len(names):
        raise ValidationError({"mark": "Give an overall mark, or mark every criterion."})
    mean = min(max(round(fmean(marks.values()), 9), scale.minimum), scale.maximum)
    return Mark(value=mean, criteria=marks, is_mean=True)


def _follow_up(assignment: Assignment) -> None:
    if not assignment.marked_by_hand:
        request_scores(assignment.scale)
        note_mark(assignment.scale)


def _hold(essay: Essay) -> None:
    now = lock(essay.pk)
    if now is None or now[0] != essay.version:
        raise ValidationError({"version": RESUBMITTED})
    essay.learner_id = now[1]  # For the log. A merge may have moved it since it was read.


def _substance(mark: Mark | None) -> object:
    return mark and (mark.value, mark.is_mean, mark.criteria)


def _read(scale: Scale, given: object, field: str, prefix: str = "") -> float:
    try:
        return scale.read_mark(given)
    except ValidationError as refusal:
        raise ValidationError({field: prefix + refusal.messages[0]}) from refusal
