"""Has the language model read each state of a sentence once.

The site keeps its readings in the database, and the file commands in a folder. Only workers and
commands load the model: a web process asks for a reading, and does without it meanwhile.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from comprehension.apps import CONTEXT_JOB, KIND
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example
from comprehension.models import ContextReading
from language.masked_lm import Gapped, cache_key, fill_gaps, fillers_from
from lms import jobs
from lms.home import write_whole
from lms.models import Course, Job, ModelVersion, Predictor
from lms.queries import prepared

STAGE = "Reading sentences with the language model"
# Play asks for a reading every few seconds. A job for each would bury the list of jobs.
_FEWEST_PER_JOB = 100
# Essays wait for the same worker.
_MOST_PER_JOB = 400
_KEYS_PER_QUERY = 1_000

Fillers = dict[Gapped, np.ndarray]
Progress = Callable[[float], None]


def stored_fillers(course: Course, sentences: Iterable[Gapped]) -> Fillers:
    """For those of the sentences that have been read."""
    by_key = {cache_key(sentence): sentence for sentence in set(sentences) if sentence}
    found, keys = {}, iter(by_key)
    while some := list(islice(keys, _KEYS_PER_QUERY)):
        for key, data in _read(course.pk, some):
            if (fillers := fillers_from(bytes(data or b""), by_key[key])) is None:
                course.context_readings.filter(key=key).update(fillers=None)  # It is damaged.
            else:
                found[by_key[key]] = fillers
    return found


def note_for_reading(course: Course, sentence: Gapped) -> None:
    """It waits until there are enough for a job, or until training needs it."""
    if sentence and not _is_known(course.pk, cache_key(sentence)):
        ContextReading.objects.bulk_create([_reading(course, sentence)], ignore_conflicts=True)
        # Afterwards, or each round would keep the job's row locked, and wait for the one before.
        transaction.on_commit(lambda: _read_if_many_wait(course), robust=True)


def request_readings(course: Course, sentences: Iterable[Gapped], *, at_once: bool) -> None:
    """Otherwise they wait until there are enough for a job, or until training needs them."""
    # In one order everywhere, so that two inserts cannot deadlock.
    rows = [_reading(course, sentence) for sentence in sorted(set(sentences)) if sentence]
    if not rows:
        return
    ContextReading.objects.bulk_create(rows, ignore_conflicts=True)
    if not at_once:
        _read_if_many_wait(course)
    elif _waiting(course).exists():
        _queue_job(course)


def _read_if_many_wait(course: Course) -> None:
    # A job that is under way queues another for whatever it leaves.
    if _enough_for_a_job(course.pk) and not _jobs_under_way(course.pk):
        _queue_job(course)


def _queue_job(course: Course) -> None:
    predictor = Predictor.objects.of(course, KIND)
    live = ModelVersion.objects.filter(pk=predictor.live_id or 0)
    if all(PRESETS[preset].reads_context for preset in live.values_list("preset", flat=True)):
        jobs.enqueue_unless_failing(CONTEXT_JOB, predictor)


def read_on_worker(job: Job, report: jobs.Report) -> Callable[[], None]:
    course = job.subject
    read_waiting(course, report, _MOST_PER_JOB)

    def queue_the_rest() -> None:
        if _waiting(course).exists():
            jobs.enqueue(CONTEXT_JOB, job.model)

    return queue_the_rest


def read_waiting(course: Course, report: jobs.Report, most: int | None = None) -> None:
    waiting = dict(_waiting(course).order_by("pk").values_list("key", "gapped")[:most])
    course_fillers(course, map(tuple, waiting.values()), lambda done: report(STAGE, done))
    # A request from when another encoder was set has just been met under a new key.
    stale = [key for key, sentence in waiting.items() if key != cache_key(sentence)]
    _waiting(course).filter(key__in=stale).delete()


def course_fillers(course: Course, sentences: Iterable[Gapped], progress: Progress) -> Fillers:
    """Reads what has not been read. Each step is saved, so an interruption loses little."""

    def save(fresh: Fillers) -> None:
        ContextReading.objects.bulk_create(
            [
                _reading(course, sentence, fillers.tobytes())
                for sentence, fillers in sorted(fresh.items())
            ],
            update_conflicts=True,
            unique_fields=["course", "key"],
            update_fields=["fillers"],
        )

    wanted = {sentence for sentence in sentences if sentence}
    return _completed(wanted, stored_fillers(course, wanted), save, progress)


def with_fillers(course: Course, examples: Sequence[Example], progress: Progress) -> list[Example]:
    fillers = course_fillers(course, (example.puzzle.gapped for example in examples), progress)
    return [example._replace(puzzle=example.puzzle.filled(fillers)) for example in examples]


def file_fillers(sentences: Iterable[Gapped], progress: Progress) -> Fillers:
    folder = settings.LINGAUGE_HOME / "contexts"
    folder.mkdir(mode=0o700, exist_ok=True)
    paths = {sentence: folder / cache_key(sentence) for sentence in set(sentences) if sentence}

    def save(fresh: Fillers) -> None:
        for sentence, fillers in fresh.items():
            write_whole(paths[sentence], fillers.tobytes())

    read = {s: fillers_from(path.read_bytes(), s) for s, path in paths.items() if path.exists()}
    found = {sentence: fillers for sentence, fillers in read.items() if fillers is not None}
    return _completed(set(paths), found, save, progress)


def _completed(
    wanted: set[Gapped], found: Fillers, save: Callable[[Fillers], None], progress: Progress
) -> Fillers:
    missing = sorted(wanted - found.keys())
    done, readings = 0, fill_gaps(missing)
    if missing:
        progress(0)
    while fresh := {missing[index]: fillers for index, fillers in islice(readings, 64)}:
        save(fresh)
        found |= fresh
        done += len(fresh)
        progress(done / len(missing))
    return found


def _waiting(course: Course | int) -> QuerySet[ContextReading]:
    return ContextReading.objects.filter(course=course, fillers__isnull=True)


@prepared
def _read(course: int, keys: Sequence[str]) -> QuerySet[ContextReading, Any]:
    read = ContextReading.objects.filter(course=course, key__in=keys, fillers__isnull=False)
    return read.values_list("key", "fillers")


@prepared
def _is_known(course: int, key: str) -> QuerySet[ContextReading, Any]:
    return ContextReading.objects.filter(course=course, key=key).values_list("pk")


@prepared
def _enough_for_a_job(course: int) -> QuerySet[ContextReading, Any]:
    return _waiting(course).values_list("course")[_FEWEST_PER_JOB - 1 : _FEWEST_PER_JOB]


@prepared
def _jobs_under_way(course: int) -> QuerySet[Job, Any]:
    own = Job.objects.filter(predictor__kind=KIND, predictor__object_id=course)
    return own.filter(kind=CONTEXT_JOB, state__in=Job.ACTIVE).values_list("pk")


def _reading(course: Course, sentence: Gapped, fillers: bytes | None = None) -> ContextReading:
    return ContextReading(course=course, key=cache_key(sentence), gapped=sentence, fillers=fillers)
