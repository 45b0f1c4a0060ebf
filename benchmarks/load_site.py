"""Makes a running site ready for the load benchmark, keeps it training, and counts afterwards."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Sum
from django.middleware.csrf import CSRF_SECRET_LENGTH
from django.test import Client
from django.utils.crypto import get_random_string

from benchmarks.large_course import grow
from benchmarks.load_players import ApiPlayer, Guesser, PagePlayer, Player
from comprehension.alignments import links_of
from comprehension.apps import EVALUATE_JOB, KIND
from comprehension.contexts import request_readings
from comprehension.insights.tallies import recount
from comprehension.models import FirstGuess, Sentence, Submission
from comprehension.models.insights import DayTally, WordTally
from essays.models import Scale, StoredAnalysis
from essays.queueing import request_analysis
from language.lexicon import dictionary
from lms import jobs, registry, training
from lms.models import ApiKey, Course, Job, Predictor
from sample.course import sample_course

_WORDS_KNOWN = 10_000


def prepared_course(learners: int, past_rounds: int, *, load_every_model: bool) -> Course:
    """The site's own workers do the jobs, so they hold in memory whatever those need."""
    course, scale = sample_course(lambda *_: None)
    if load_every_model:
        _use_every_model(course, scale)
    model = Predictor.objects.of(course, KIND)
    if not model.live_id:
        _wait_for_workers()
        training.retrain(model, by=None)
    _wait_for_workers()
    if course.learners.count() < learners:
        grow(course, learners, learners * past_rounds)
    if connection.vendor == "postgresql":  # Autovacuum would have, had the past taken weeks.
        connection.cursor().execute("VACUUM ANALYZE")
    return course


def players_in(course: Course, count: int, port: int, *, by_api: bool) -> list[Player]:
    """Already signed in: checking 300 passwords would take longer than the whole measurement."""
    players: list[Player] = []
    with transaction.atomic():
        key = ApiKey(name="Load")
        bearer = {"Authorization": f"Bearer {key.generate_secret()}"}
        key.save()
        key.courses.add(course)
        for learner in course.learners.order_by("pk")[:count]:
            if by_api:
                players.append(player := ApiPlayer(port, bearer, f"/api/v1/courses/{course.slug}/"))
                player.learner = learner.external_id
                continue
            learner.user = User.objects.create(username=f"load-{get_random_string(12)}")
            learner.save(update_fields=["user"])
            (client := Client()).force_login(learner.user)
            cookies = {name: cookie.value for name, cookie in client.cookies.items()}
            cookies[settings.CSRF_COOKIE_NAME] = get_random_string(CSRF_SECRET_LENGTH)
            header = "; ".join(map("=".join, cookies.items()))
            players.append(PagePlayer(port, {"Cookie": header}, f"/courses/{course.slug}/"))
    return players


def guesser_for(course: Course, share_right: float) -> Guesser:
    bitexts = (sentence.bitext for sentence in Sentence.objects.playable_in(course))
    answers = {b.foreign[token]: b.reference(token) for b in bitexts for token in b.boxes}
    return Guesser(answers, list(dictionary())[:_WORDS_KNOWN], share_right)


@contextmanager
def always_training(course: Course) -> Iterator[None]:
    """Another run always waits behind the one that is running."""
    model, stop = Predictor.objects.of(course, KIND), Event()

    def keep_one_waiting() -> None:
        while not stop.wait(0.5):
            _skip_evaluations()
            if not model.jobs.filter(kind=registry.TRAIN, state=Job.State.QUEUED).exists():
                jobs.enqueue(registry.TRAIN, model)
        connection.close()

    (thread := Thread(target=keep_one_waiting)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def training_between(began: float, ended: float) -> tuple[float, int]:
    """The share of the time in which a run was under way, and how many stored a version."""
    seconds, stored = 0.0, 0
    for run in Job.objects.filter(kind=registry.TRAIN, started_at__isnull=False):
        end = run.finished_at.timestamp() if run.finished_at else float("inf")
        seconds += max(min(end, ended) - max(run.started_at.timestamp(), began), 0)
        stored += began < end < ended and run.state == Job.State.SUCCEEDED
    return seconds / (ended - began), stored


def failed_jobs() -> list[str]:
    return [f"{job}: {job.error}" for job in Job.objects.filter(state=Job.State.FAILED)]


def rounds_counted() -> tuple[int, int]:
    """In the rows, and in the tallies."""
    return Submission.objects.count(), DayTally.objects.aggregate(all=Sum("rounds"))["all"]


def tallies_match_a_recount(course: Course) -> bool:
    def tallies() -> list[set[tuple]]:
        return [set(table.objects.values_list()) for table in (DayTally, WordTally, FirstGuess)]

    kept = tallies()
    recount(course.learners.values_list("pk", flat=True))  # It rewrites only what differs.
    return tallies() == kept


def _use_every_model(course: Course, scale: Scale) -> None:
    request_readings(course, [("The", "is late today.")], at_once=True)
    StoredAnalysis.objects.all().delete()  # A backup has them, and no worker would load a parser.
    for assignment in course.assignments.all():
        for essay in assignment.essays.all():
            request_analysis(essay)
    links_of(course, "Der Zug kommt heute spät .", "The train is late today .")
    _wait_for_workers()
    training.retrain(scale.predictor, by=None)


def _wait_for_workers() -> None:
    while Job.objects.filter(state__in=Job.ACTIVE).exists():
        _skip_evaluations()
        time.sleep(0.25)


def _skip_evaluations() -> None:
    """One follows each run, and would take its worker away from training."""
    if (evaluations := Job.objects.filter(kind=EVALUATE_JOB, state__in=Job.ACTIVE)).exists():
        evaluations.delete()
