"""Enters changes of marks and of releases in the log of sensitive acts. Comments stay out."""

from collections.abc import Collection

from django.db.models import QuerySet

from essays.models import Assignment, Essay, Mark, Release, Scale
from lms.models.acts import Act, Actor


def log_mark(essay: Essay, earlier: Mark | None, mark: Mark | None, by: Actor) -> None:
    before, after = (_shown(essay.assignment.scale, each) for each in (earlier, mark))
    _act(Act.Kind.MARK, essay.assignment, essay.learner_id, f"{before} → {after}", by).save()


def log_releases(assignment: Assignment, releases: Collection[Release], by: Actor) -> None:
    essays = assignment.essays.filter(pk__in=[each.pk for each in releases])
    writers = dict(essays.values_list("pk", "learner"))
    Act.objects.bulk_create(
        _act(Act.Kind.RELEASE, assignment, writers[each.pk], _told(assignment.scale, each), by)
        for each in releases
    )


def log_withdrawals(releases: QuerySet[Release], by: Actor) -> None:
    """Call it before they are deleted."""
    rows = releases.select_related("essay").defer("essay__text", "comment")
    acts = []
    for release in rows.prefetch_related("essay__assignment__scale", "essay__assignment__course"):
        assignment, writer = release.essay.assignment, release.essay.learner_id
        told = _told(assignment.scale, release)
        acts.append(_act(Act.Kind.WITHDRAWAL, assignment, writer, told, by))
    Act.objects.bulk_create(acts)


def _act(kind: Act.Kind, assignment: Assignment, learner: int, marks: str, by: Actor) -> Act:
    course, title = assignment.course, assignment.title
    return Act.of(kind, by, course, learner_id=learner, about=title, marks=marks)


def _told(scale: Scale, release: Release) -> str:
    whose = "" if release.model_version is None else ", the model's estimate"
    return _shown(scale, release) + whose


def _shown(scale: Scale, given: Mark | Release | None) -> str:
    if given is None:
        return "no mark"
    parts = ", ".join(f"{name} {scale.show_mark(mark)}" for name, mark in given.criteria.items())
    return scale.show_mark(given.value) + (f" ({parts})" if parts else "")
