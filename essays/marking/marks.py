"""Gives marks, for the pages, the API, the admin and the sample alike."""

from collections.abc import Mapping
from statistics import fmean

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Essay, Mark, Scale
from essays.queueing import request_scores


@transaction.atomic
def set_mark(
    essay: Essay, overall: object, by: User | None, criteria: Mapping[str, object] | None = None
) -> None:
    """Give or change the teacher's mark. None, with no criteria, takes it away.

    An overall mark that comes without `criteria` leaves those as they were.
    """
    scale = essay.assignment.scale
    if mark := checked_mark(scale, overall, criteria or {}):
        fields = {"value": mark.value, "is_mean": mark.is_mean, "marked_by": by}
        if criteria is not None:
            fields["criteria"] = mark.criteria
        Mark.objects.update_or_create(essay=essay, defaults=fields)
    elif not Mark.objects.filter(essay=essay).delete()[0]:
        return
    if not essay.assignment.marked_by_hand:
        request_scores(scale)


def checked_mark(scale: Scale, overall: object, criteria: Mapping[str, object]) -> Mark | None:
    """What was entered as an unsaved mark, or None if nothing was."""
    names, marks = {name.casefold(): name for name in scale.criteria}, {}
    for typed, given in criteria.items():
        if (name := names.get(typed.casefold())) is None:
            known = ", ".join(scale.criteria) or "none"
            raise ValidationError({"criteria": f"{typed!r} is no criterion. There are: {known}."})
        if given is not None:
            marks[name] = _read(scale, given, "criteria", f"{name}: ")
    if overall is not None:
        return Mark(value=_read(scale, overall, "mark"), criteria=marks)
    if not marks:
        return None
    if len(marks) < len(names):
        raise ValidationError({"mark": "Give an overall mark, or mark every criterion."})
    mean = min(max(round(fmean(marks.values()), 9), scale.minimum), scale.maximum)
    return Mark(value=mean, criteria=marks, is_mean=True)


def _read(scale: Scale, given: object, field: str, prefix: str = "") -> float:
    try:
        return scale.read_mark(given)
    except ValidationError as refusal:
        raise ValidationError({field: prefix + refusal.messages[0]}) from refusal
