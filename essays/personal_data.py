"""What writing and marking store about a learner, and which models learned from it."""

from functools import partial
from typing import Any

from django.db.models import Q, QuerySet

from essays.models import Essay, Mark, Release, Scale, Score, StoredAnalysis, StoredAppraisal
from essays.models.releases import GradebookEntry
from essays.models.results import Comment
from essays.models.writing import Draft, EssayVersion, Extension, Upload
from essays.queueing import request_scores
from lms.models import Course, Learner
from lms.personal_data.erasure import Lesson
from lms.personal_data.tables import Row, Table, sections

_ASSIGNMENT = {"assignment": "assignment__slug", "title": "assignment__title"}
_SCALE = {
    f"scale_{name}": f"assignment__scale__{name}" for name in ("minimum", "maximum", "labels")
}
TABLES = {
    "essays": Table(
        Essay,
        names=_ASSIGNMENT | _SCALE,
        parts={
            "versions": Table(EssayVersion, "essay", omit=["id"]),
            "mark": Table(Mark, "essay"),
            "comment": Table(Comment, "essay"),
            "release": Table(Release, "essay"),
            "score": Table(Score, "essay", names={"model_version": "version__number"}),
            "appraisal": Table(StoredAppraisal, "essay", omit=["basis"]),
        },
    ),
    "drafts": Table(Draft, names=_ASSIGNMENT),
    "uploads": Table(Upload, names=_ASSIGNMENT),
    "extensions": Table(Extension, names=_ASSIGNMENT),
    "gradebook_entries": Table(GradebookEntry, names=_ASSIGNMENT | {"mark": "release__value"}),
}
DERIVED = [StoredAnalysis]  # The parse and the encoding of an essay's text.


def export(learner: Learner) -> dict[str, list[Row]]:
    return sections(TABLES, learner)


def before_erasing(course: Course, learners: QuerySet[Learner]) -> list[Lesson]:
    essays = Essay.objects.filter(learner__in=learners)
    essays.lock()  # Before the model's row and the scoring job's, as scoring and marking do.
    written_on = set(essays.values_list("assignment__scale", flat=True))
    ids = {str(pk) for pk in essays.values_list("pk", flat=True)}
    authors = {str(pk) for pk in learners.values_list("pk", flat=True)}

    def is_in(findings: dict[str, Any]) -> bool:
        # An essay may have been deleted since, or have come to them by a merge or a reassignment.
        by_author = not authors.isdisjoint(findings.get("authors", ()))
        return by_author or not ids.isdisjoint(findings["held_out_scores"])

    def rescore(scale: Scale) -> None:
        if scale.pk in written_on:  # Their classmates were judged beside them.
            request_scores(scale)

    scales = Scale.objects.filter(Q(courses=course) | Q(assignments__course=course)).distinct()
    return [Lesson(scale.predictor, is_in, partial(rescore, scale)) for scale in scales]
