"""Removes a learner from the records that name them in words, where no foreign key leads."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast

from lms.models import Course, Job, Learner
from lms.models.acts import Act
from lms.people.relations import cascade

BLANKED = "Its message named a learner who has since been erased."
_MILLISECONDS_FOR_READERS = 2000


def remove_from_history(learners: QuerySet[Learner]) -> None:
    Act.objects.filter(learner__in=learners).update(marks="")
    remove_from_admin_history(learners)
    # Rows that went earlier, such as a merged duplicate or "A journey by Ada", left only a name.
    names = {each.name or each.external_id for each in learners}
    entries = LogEntry.objects.filter(content_type__model__in=["learner", "essay"])
    for entry in entries.select_related("content_type"):
        if _names_in(entry.object_repr) & names and not _still_exists(entry):
            entry.delete()


def remove_from_admin_history(rows: QuerySet[Any]) -> None:
    """Django keeps the name of each row that staff have edited, and of each that it owns."""
    edited = ContentType.objects.filter(pk__in=LogEntry.objects.values("content_type"))
    kinds = {kind.model_class(): kind for kind in edited}
    for owned in cascade(rows) if kinds else ():
        if kind := kinds.get(owned.model):
            ids = owned.order_by().values_list(Cast("pk", CharField()))
            LogEntry.objects.filter(content_type=kind, object_id__in=ids).delete()


def remove_from_jobs(course: Course, learner: Learner) -> None:
    """Blanks what the course's finished jobs were given or gave back, if it names the learner."""
    names = "|".join(
        map(re.escape, filter(None, [learner.external_id, learner.name, learner.email]))
    )
    pattern = re.compile(rf"(?<!\w)({names})(?!\w)")
    blanks: dict[str, Any] = {"arguments": {}, "result": None, "error": BLANKED}
    jobs = Job.objects.filter(Q(course=course) | Q(predictor__in=course.predictors.all()))
    wordy = jobs.exclude(state__in=Job.ACTIVE).exclude(arguments={}, result__isnull=True, error="")
    for row in wordy.values("pk", *blanks):
        if named := [name for name in blanks if any(map(pattern.search, _words(row[name])))]:
            Job.objects.filter(pk=row["pk"]).update(**{name: blanks[name] for name in named})


def empty_write_ahead_log() -> None:
    """SQLite overwrites deleted text in its file, but earlier pages linger in the log beside it."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Writers wait while this does, so it gives way to a long reader, such as a backup.
        cursor.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_FOR_READERS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def _names_in(label: str) -> set[str]:
    """Who a row's label may stand for. A namesake has an addition in brackets."""
    labels = {label, label.rpartition(" by ")[2]}
    return labels | {each.rpartition(" (")[0] for each in labels}


def _still_exists(entry: LogEntry) -> bool:
    model = entry.content_type and entry.content_type.model_class()
    return bool(model and model._base_manager.filter(pk=entry.object_id).exists())


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _words(part)
