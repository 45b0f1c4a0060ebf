"""Links new sentences for predictions. As with contexts, a web process only asks."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from comprehension.apps import KIND
from comprehension.engine.linking import link_pairs
from comprehension.engine.tokens import format_links
from comprehension.models import Alignment
from comprehension.texts.file_links import pair_key
from comprehension.texts.registration import ALIGN_JOB
from language.pretrained import released_after
from lms import jobs
from lms.models import Course, Job, Predictor

MOST_WAITING = 1_000
_KEPT_FOR = timedelta(days=30)


def links_of(course: Course, foreign: str, english: str) -> str | None:
    """None until a worker has found them. Both sides must be spaced into tokens."""
    key = pair_key((foreign.split(), english.split()))
    if (known := course.alignments.filter(key=key).first()) and known.links is not None:
        return known.links
    if not known and _waiting(course).count() < MOST_WAITING:
        asked = Alignment(course=course, key=key, foreign=foreign, english=english)
        Alignment.objects.bulk_create([asked], ignore_conflicts=True)
    jobs.enqueue_unless_failing(ALIGN_JOB, Predictor.objects.of(course, KIND))
    return None


def align_on_worker(job: Job, report: jobs.Report) -> Callable[[], None]:
    waiting = list(_waiting(job.subject))
    pairs = [(each.foreign.split(), each.english.split()) for each in waiting]
    with released_after():
        for done, (each, linked) in enumerate(zip(waiting, link_pairs(pairs), strict=True), 1):
            each.links = format_links(linked.links)
            report("Linking words", done / len(waiting))

    def store() -> None:
        job.subject.alignments.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
        Alignment.objects.bulk_update(waiting, ["links"], batch_size=100)

    return store


def _waiting(course: Course) -> QuerySet[Alignment]:
    return course.alignments.filter(links=None)
