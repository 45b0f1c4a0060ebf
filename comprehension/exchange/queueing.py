"""Leaves a large import to a worker. Its rows are learners' data, and go when the job ends."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.rubric import Earnings
from comprehension.exchange import replaying
from comprehension.exchange.importing import import_play
from comprehension.exchange.plans import Arrival, Plan, plan_import
from comprehension.exchange.registration import IMPORT_JOB
from comprehension.exchange.rows import HitRow, from_json, to_json
from comprehension.models.exchange import PendingHit
from lms import jobs
from lms.locks import lock_course
from lms.models import Course, Job
from lms.training import fingerprint

MOST_ROUNDS_AT_ONCE = 100
# Each is looked for in all of the course's sentences.
_MOST_SYNONYMS_AT_ONCE = 5


def is_large(plan: Plan) -> bool:
    return plan.rounds > MOST_ROUNDS_AT_ONCE or len(plan.synonyms) > _MOST_SYNONYMS_AT_ONCE


@transaction.atomic
def queue_import(course: Course, rows: Mapping[int, HitRow]) -> Job:
    stored = {number: to_json(row) for number, row in rows.items()}
    job = jobs.enqueue(IMPORT_JOB, course, part=int(fingerprint(stored.values())[:12], 16))
    if not PendingHit.objects.filter(job=job).exists():  # The same rows may be waiting already.
        learners = dict(course.learners.values_list("external_id", "pk"))
        PendingHit.objects.bulk_create(
            PendingHit(job=job, learner_id=learners.get(row["learner"]), number=number, row=row)
            for number, row in stored.items()
        )
    return job


def import_on_worker(job: Job, report: jobs.Report) -> Callable[[], jobs.Undone | None]:
    with suppress(ValidationError):  # Storing meets the refusal again, and reports it.
        arrivals = plan_import(job.subject, _rows(job)).arrivals
        for done, arrival in enumerate(arrivals):
            report("Marking the guesses", 0.5 * done / len(arrivals))
            rehearse(arrival)
    report("Storing the submissions", 0.5)

    def store() -> jobs.Undone | None:
        lock_course(job.subject, even_archived=True)  # So the rows are read after any erasure.
        rows, own = _rows(job), Job.objects.filter(pk=job.pk)
        PendingHit.objects.filter(job=job).delete()
        try:
            own.update(result=import_play(job.subject, rows)._asdict())
        except ValidationError as refusal:
            faults = refusal.update_error_dict({})
            named = (f"{field}: {errors[0].messages[0]}" for field, errors in faults.items())
            return jobs.Undone(f"Nothing was imported. {' '.join(named)}".replace("__all__: ", ""))
        return None

    return store


def drop_leftovers() -> None:
    """Of jobs that ended in a fault or a crash, and so never came to store."""
    leftovers = PendingHit.objects.exclude(job__state__in=Job.ACTIVE)
    if leftovers.exists():
        leftovers.delete()


def rehearse(arrival: Arrival) -> None:
    """Marking remembers what each guess means, so the transaction that follows is the shorter."""
    sentence = MacaronicSentence.start(arrival.sentence.bitext)
    list(replaying.marked(sentence, arrival.row["submissions"][arrival.known :], Earnings()))


def _rows(job: Job) -> dict[int, HitRow]:
    """Under each learner's present ID, since they may have been merged or renamed."""
    pending = PendingHit.objects.filter(job=job).order_by("number")
    return {
        number: from_json(row | {"learner": learner or row["learner"]})
        for number, learner, row in pending.values_list("number", "learner__external_id", "row")
    }
