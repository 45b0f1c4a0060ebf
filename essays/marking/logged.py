"""Enters changes of marks and of releases in the log of sensitive acts. Comments stay out."""

from collections.abc import Collection, Sequence

from essays.models import Assignment, Essay, Mark, Release, Scale
from lms.models.acts import Act, Actor


def log_mark(essay: Essay, earlier: Mark | None, mark: Mark | None, by: Actor) -> None:
    _change_of_mark(essay, earlier, mark, by).save()


def log_first_marks(marks: Sequence[Mark], by: Actor) -> None:
    Act.objects.bulk_create(_change_of_mark(mark.essay, None, mark, by) for mark in marks)


def log_releases(assignment: Assignment, releases: Collection[Release], by: Actor) -> None:
    essays = assignment.essays.filter(pk__in=[each.pk for each in releases])
    writers = dict(essays.values_list("pk", "learner"))
    Act.objects.bulk_create(
        _act(Act.Kind.RELEASE, assignment, writers[each.pk], _told(assignment.scale, each), by)
        for each in releases
    )


def log_withdrawals(essays: Sequence[Essay], by: Actor) -> None:
    """For essays of one assignment, as they were read. Call it before their releases go."""
    releases = Release.objects.defer("comment").in_bulk([essay.pk for essay in essays])
    if not releases:
        return
    assignment = essays[0].assignment
    told = {pk: _told(assignment.scale, release) for pk, release in releases.items()}
    Act.objects.bulk_create(
        _act(Act.Kind.WITHDRAWAL, assignment, essay.learner_id, told[essay.pk], by)
        for essay in essays
        if essay.pk in told
    )


def log_removal(essay: Essay, by: Actor) -> None:
    """An essay that is deleted takes its mark and its release along."""
    log_withdrawals([essay], by)
    if mark := Mark.objects.filter(pk=essay.pk).first():
        log_mark(essay, mark, None, by)


def _change_of_mark(essay: Essay, earlier: Mark | None, mark: Mark | None, by: Actor) -> Act:
    before, after = (_shown(essay.assignment.scale, each) for each in (earlier, mark))
    return _act(Act.Kind.MARK, essay.assignment, essay.learner_id, f"{before} → {after}", by)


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
