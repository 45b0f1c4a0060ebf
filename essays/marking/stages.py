"""How far essays have come on the way from handing in to release."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

from django.db.models import Case, Count, F, Q, TextField, Value, When
from django.db.models.functions import Coalesce

from essays.models import Assignment, Essay
from essays.models.essays import EssayQuerySet
from lms.cohorts import Cohort


class Stage(StrEnum):
    UNMARKED = "unmarked"
    MARKED = "marked"
    RELEASED = "released"
    CHANGED = "changed"  # Released, but the mark or the comment has changed since.


# A comment on a text that has since been replaced waits for the teacher to save it again.
CURRENT_COMMENT = Case(
    When(comment__essay_version=F("version"), then="comment__text"),
    default=Value(""),
    output_field=TextField(),
)
# The teacher's mark, or else the score that they accepted and released.
GIVEN_MARK = Coalesce(
    "mark__value", Case(When(release__model_version__isnull=False, then="release__value"))
)
# Also an essay whose mark was released and then taken away.
NEEDS_MARK = Q(mark__isnull=True, release__model_version__isnull=True)
_SAME_MARK = Q(
    release__model_version__isnull=True,
    release__value=F("mark__value"),
    release__criteria=F("mark__criteria"),
)
_STILL_ACCEPTED = Q(release__model_version__isnull=False, mark__isnull=True)
STAGE = Case(
    When(_SAME_MARK | _STILL_ACCEPTED, release__comment=CURRENT_COMMENT, then=Value("released")),
    When(release__isnull=False, then=Value("changed")),
    When(mark__isnull=False, then=Value("marked")),
    default=Value("unmarked"),
)


def essays_of(cohort: Cohort, assignment: Assignment) -> EssayQuerySet:
    """With those of test students, which are marked and released like any other."""
    return assignment.essays.filter(cohort.with_trials.includes())


def progress(cohort: Cohort, assignments: Iterable[Assignment]) -> dict[int, Mapping[str, Any]]:
    """The counts for each of the assignments that the cohort has handed in.

    A test student's essay counts only as work that waits for the teacher.
    """
    essays = Essay.objects.filter(cohort.with_trials.includes(), assignment__in=assignments)
    real = Q(learner__is_trial=False)
    rows = (
        essays.alias(stage=STAGE)
        .values("assignment")
        .annotate(
            handed_in=Count("pk", filter=real),
            marked=Count("pk", filter=real & ~NEEDS_MARK),
            accepted=Count("pk", filter=real & _STILL_ACCEPTED),
            released=Count("release", filter=real),
            late=Count("pk", filter=real & Q(is_late=True)),
            to_mark=Count("pk", filter=NEEDS_MARK),
            to_release=Count("pk", filter=Q(stage__in=[Stage.MARKED, Stage.CHANGED]) & ~NEEDS_MARK),
        )
    )
    return {row["assignment"]: row for row in rows}
